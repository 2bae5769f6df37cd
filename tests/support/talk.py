"""A conversation, played by sending the recorded payloads with other values in them."""

import difflib
import json
import uuid
from dataclasses import replace

from ctxroute.agents.claude import hooks as claude
from support.sandbox import contexts_of, labels_for


def in_process(dispatcher, environment, parts=False):
    """A stand-in for `Sandbox.hook`, or with `parts` for `Sandbox.hooks`, that needs no daemon."""

    def send(payload):
        event = claude.parse_event(json.dumps(payload).encode(), environment)
        return json.loads((event and claude.format_reply(event, dispatcher.respond(event))) or "{}")

    def send_to_all(payload):
        count = len(labels_for(payload))
        event = claude.parse_event(json.dumps(payload).encode(), environment)
        if event is None:
            return [{}] * count
        event = replace(event, parts=count)
        return [json.loads(claude.format_reply(event, each) or "{}") for each in dispatcher.respond(event).split(count)]

    return send_to_all if parts else send


class Talk:
    """Each method returns the context that was added. `reply` holds the whole of the last answer.

    With `parts`, all of an event's hooks run, and `send` returns a list of replies. Their contexts are returned joined,
    and kept apart in `contexts`; `reply` is the first hook's.
    """

    def __init__(self, sandbox, root, send=None, parts=False, **common):
        self.sandbox = sandbox
        self.root = root
        self.parts = parts
        self.send = send or (sandbox.hooks if parts else sandbox.hook)
        self.common = {"session_id": uuid.uuid4().hex, "prompt_id": uuid.uuid4().hex, **common}
        self.reply = {}
        self.contexts = []
        self.heard = ""  # all the context so far
        self._output = ""

    def subagent(self, name):
        return Talk(self.sandbox, self.root, self.send, self.parts, **self.common | {"agent_id": name})

    def event(self, name, **fields):
        sent = self.send(self.sandbox.payload(name, self.root, **self.common | fields))
        replies = sent if self.parts else [sent]
        self.reply = replies[0]
        self.contexts = contexts_of(replies)
        self.heard += "\n".join(self.contexts)
        return "\n".join(self.contexts)

    def say(self, prompt):
        self.common["prompt_id"] = uuid.uuid4().hex
        return self.event("UserPromptSubmit", prompt=prompt)

    def tool(self, name, given, **fields):
        return self.event(name, **{"tool_input": given, "tool_use_id": uuid.uuid4().hex} | fields)

    def read(self, path, first=1, last=None):
        lines = (self.root / path).read_text().split("\n")[first - 1 : last]
        file = {"content": "\n".join(lines), "startLine": first, "numLines": len(lines)}
        return self.tool("PostToolUse.Read", {"file_path": str(self.root / path)}, tool_response={"file": file})

    def edit(self, path, old, new):
        before = (self.root / path).read_text()
        assert old in before
        (self.root / path).write_text(after := before.replace(old, new, 1))
        _, _, header, *rows = difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm="")
        patch = [{"newStart": int(header.split("+")[1].split()[0].split(",")[0]), "lines": rows}]
        given = {"file_path": str(self.root / path), "old_string": old, "new_string": new}
        return self.tool("PostToolUse.Edit", given, tool_response={"originalFile": before, "structuredPatch": patch})

    def shell(self, command):
        """Really runs it."""
        done = self.sandbox.run("sh", "-c", command, cwd=self.root, check=False)
        self._output = done.stdout
        if done.returncode:
            error = f"Exit code {done.returncode}\n{done.stdout}{done.stderr}"
            return self.tool("PostToolUseFailure.Bash", {"command": command}, error=error)
        return self.tool("PostToolUse.Bash", {"command": command}, tool_response={"stdout": done.stdout})

    def batch(self, *calls):
        """The event after a batch. Each call is a tool's name, its input, and the text that the model got."""
        entries = [{"tool_name": tool, "tool_input": given, "tool_response": output} for tool, given, output in calls]
        return self.event("PostToolBatch.two-reads", tool_calls=entries)

    def look(self, command):
        """Runs a command as a batch of its own."""
        self.shell(command)
        return self.batch(("Bash", {"command": command}, self._output))
