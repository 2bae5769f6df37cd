"""A conversation, played by sending the recorded payloads with other values in them."""

import difflib
import json
import uuid

from ctxroute.agents.claude import hooks as claude


def in_process(dispatcher, environment):
    """A stand-in for `Sandbox.hook` that needs no daemon."""

    def send(payload):
        event = claude.parse_event(json.dumps(payload).encode(), environment)
        return json.loads((event and claude.format_reply(event, dispatcher.respond(event))) or "{}")

    return send


class Talk:
    """Each method returns the context that was added. `reply` holds the whole of the last answer."""

    def __init__(self, sandbox, root, send=None, **common):
        self.sandbox, self.root, self.send = sandbox, root, send or sandbox.hook
        self.common = {"session_id": uuid.uuid4().hex, "prompt_id": uuid.uuid4().hex, **common}
        self.reply = {}

    def subagent(self, name):
        return Talk(self.sandbox, self.root, self.send, **self.common | {"agent_id": name})

    def event(self, name, **fields):
        self.reply = self.send(self.sandbox.payload(name, self.root, **self.common | fields))
        return self.reply.get("hookSpecificOutput", {}).get("additionalContext", "")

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
        if done.returncode:
            error = f"Exit code {done.returncode}\n{done.stdout}{done.stderr}"
            return self.tool("PostToolUseFailure.Bash", {"command": command}, error=error)
        return self.tool("PostToolUse.Bash", {"command": command}, tool_response={"stdout": done.stdout})
