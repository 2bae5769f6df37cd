"""Every way by which text about a project gets out, each as a function that tries to get some about `vaultdir/`."""

import json
import os
import uuid

from click.testing import CliRunner

from ctxroute import transport
from ctxroute.api import Client
from ctxroute.cli import main
from ctxroute.control import daemon
from ctxroute.errors import CtxrouteError
from ctxrouted.local import LocalProject
from support.shop import SHOP
from support.talk import Talk

# Each name, path and message that must stay in holds this word, and no question below does.
MARK = "vault"
QUESTION = "where is the ledger balance settled with shipping_cost?"
PAY = """\
from shop.pricing import shipping_cost


def vault_settle_ledger(balance):
    shipping_cost(1, 2)
    raise RuntimeError("vault ledger_total_mismatch")


vault_settle_ledger(1)
"""


def make_project(sandbox, name):
    root = sandbox.repository(SHOP | {"shop/old.py": "def legacy_total():\n    pass\n"}, name)
    (root / "shop/old.py").unlink()
    sandbox.commit(root, {})
    return root


class Doors:
    """The project has the folder, untracked so that git's rules can apply to it, and has been worked on."""

    def __init__(self, sandbox, root, folder):
        self.sandbox = sandbox
        self.root = root
        self.path = f"{folder}/vaultpay.py"
        self.teacher = None
        files = {"vaultpay.py": PAY, "guide.md": "# Vault ledger\n\nSee `legacy_total`.\n"}
        sandbox.write(root / folder, files | {"specs/vault-plan/tasks.md": "- [ ] Move the vault\n"})
        sandbox.write(root, {"shop/cycle.py": "import shop.cart\n"})

    def work(self):
        """A conversation that reads, edits and runs the file, and ends in a handoff."""
        self.command("index")
        self.talk().tool("PreToolUse.Write", {"file_path": str(self.root / self.path), "content": ""})
        talk = self.teacher = self.talk()
        talk.say(f"{QUESTION} Is it {self.path}?")
        talk.read(self.path)
        talk.edit(self.path, "(1)", "(1)  # \n")
        talk.tool("PostToolUse.Bash", {"todos": [{"content": f"Mend {self.path}"}]}, tool_name="TodoWrite")
        self._fail(talk)
        talk.event("Stop", last_assistant_message="It raises a vault error.")
        self.command("index")
        talk.say("/handoff")

    def open_all(self):
        """What comes out of each door, less the path where we gave it ourselves."""
        doors = {"hook SessionStart: handoff": lambda: self.talk().event("SessionStart.startup")}
        doors |= {f"hook {name}": door for name, door in self._hooks().items()}
        doors |= {f"ctxroute {name}": lambda words=words: self.command(*words) for name, words in self._commands()}
        doors |= {f"mcp {name}": lambda name=name, given=given: self._mcp(name, given) for name, given in self._tools()}
        doors |= {"/statusline/claude": self._status_line, "/dashboard/state": self._dashboard}
        texts = {name: door() for name, door in doors.items()}
        texts |= {f"Client.{name}": text for name, text in self._methods(Client(self.root))}
        with LocalProject(self.root) as local:
            texts |= {f"LocalProject.{name}": text for name, text in self._methods(local)}
        for name in ("ctxroute outline", "mcp outline: file", "ctxroute explain: file"):
            texts[name] = texts[name].replace(self.path, "")
        return texts | self._without_daemon()

    def talk(self):
        return Talk(self.sandbox, self.root, lambda payload: self.sandbox.hook(payload, dict(os.environ)))

    def command(self, *words):
        os.chdir(self.root)
        result = CliRunner().invoke(main, words)
        assert result.exception is None or isinstance(result.exception, SystemExit), result.exc_info
        assert result.exit_code != 2, result.output
        return result.output

    def _fail(self, talk):
        return talk.shell(f"PYTHONPATH=. python -B {self.path}")

    def _hooks(self):
        def callers():
            talk = self.talk()
            return talk.edit("shop/pricing.py", "def shipping_cost(", f"def shipping_cost(_{uuid.uuid4().hex}, ")

        def subagent():
            talk = self.talk()
            talk.tool("PreToolUse.Agent", {"prompt": QUESTION, "subagent_type": "Explore"})
            return talk.subagent("a").event("SubagentStart", agent_type="Explore")

        def after_commit():
            self.sandbox.write(self.root, {"shop/old.py": "def legacy_total():\n    pass\n"})
            talk = self.talk()
            commit = "git -c user.name=t -c user.email=t@example.invalid commit -qm Change shop/old.py"
            self.sandbox.run("sh", "-c", f"git add shop/old.py && {commit} && rm shop/old.py", cwd=self.root)
            self.command("index")
            return talk.shell(commit)

        def after_search():
            talk = self.talk()
            talk.say("something is off, please fix it")
            return talk.batch(("Grep", {"pattern": "settle"}, f"{self.path}:4:"))

        def after_answer():
            talk = self.talk()
            talk.say("what next?")
            talk.event("Stop", last_assistant_message=f"I would mend vault_settle_ledger in {self.path}. Shall I?")
            return talk.say("yes, do it")

        return {
            "PostToolBatch": after_search,
            "UserPromptSubmit: after an answer": after_answer,
            "UserPromptSubmit: facts": lambda: self.talk().say("rename shipping_cost everywhere"),
            "SessionStart: orientation": lambda: self.talk().event("SessionStart.startup"),
            "SessionStart: compaction": lambda: self.teacher.event("SessionStart.compact"),
            "UserPromptSubmit: code": lambda: self.talk().say(QUESTION),
            "UserPromptSubmit: note": lambda: self.talk().say("RuntimeError: ledger_total_mismatch, ok thanks"),
            "UserPromptSubmit: /handoff": lambda: self.teacher.say("/handoff") + json.dumps(self.teacher.reply),
            "PostToolUse: callers": callers,
            "PostToolUse: docs": after_commit,
            "PostToolUseFailure": lambda: self._fail(self.talk()),
            "SubagentStart": subagent,
        }

    def _commands(self):
        session = self.teacher.common["session_id"]
        given = {
            "route": [QUESTION],
            "search": [QUESTION],
            "explain": [QUESTION],
            "explain: file": ["--json", "--file", self.path, QUESTION],
            "topics": [],
            "compress search": ["ledger"],
            "compress recent": [],
            "plugins status": ["verifyfirst"],
            "plugins list": ["--json"],
            "docs stale": [],
            "specs": [],
            "handoff": ["--session", session],
            "report": [],
            "report: all": ["--all"],
            "history": ["--json", "--last", "99"],
            "map": ["ledger"],
            "map: all": ["--tokens", "9000"],
            "outline": [self.path],
            "graph rank": [],
            "graph deps": ["shop/pricing.py"],
            "graph callers": ["shipping_cost"],
            "graph export": [],
        }
        return [(name, [*name.partition(":")[0].split(), *words]) for name, words in given.items()]

    def _tools(self):
        return [
            ("search", {"query": QUESTION}),
            ("outline", {"query": "ledger"}),
            ("outline: file", {"path": self.path}),
            ("references", {"symbol": "shipping_cost"}),
            ("recall", {"query": "ledger"}),
            ("handoff", {}),
        ]

    def _mcp(self, name, given):
        params = {"name": name.partition(":")[0], "arguments": given}
        message = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        headers = (
            f"Accept: application/json, text/event-stream\r\nX-Project: {json.dumps(daemon.request(self.root))}\r\n"
        )
        return transport.exchange("POST", "/mcp", message.encode(), 60, headers)[1].decode()

    def _status_line(self):
        payload = self.sandbox.payload("statusline", self.root, session_id=self.teacher.common["session_id"])
        code = "from ctxroute.statusline import main; main()"
        return self.sandbox.run("python", "-c", code, stdin=json.dumps(payload), env=dict(os.environ)).stdout

    def _dashboard(self):
        self.command("dashboard", "--no-browser")
        return json.dumps(daemon.call("/dashboard/state", {"project": str(self.root)}))

    def _methods(self, client):
        calls = {
            "route": lambda: client.route(QUESTION),
            "search": lambda: client.search(QUESTION),
            "repo_map": lambda: client.repo_map(query="ledger"),
            "attention": lambda: client.record(self.path) or client.attention(),
        }
        for name, call in calls.items():
            try:
                yield name, str(call())
            except CtxrouteError as error:
                yield name, str(error)

    def _without_daemon(self):
        """By another state folder, with the same switches, in which the daemon was stopped."""
        state = self.sandbox.root / f"cold-{uuid.uuid4().hex}"
        own = self.sandbox.home / ".local/state/ctxroute"
        self.sandbox.write(state / "state", {"stopped": ""} | {f.name: f.read_bytes() for f in own.glob("off*")})
        env = dict(os.environ) | {"CTXROUTE_HOME": str(state)}
        texts = {"hook UserPromptSubmit: cold": self.sandbox.prompt(self.root, QUESTION, env)}
        for name in ("route", "search"):
            texts[f"ctxroute {name}: cold"] = self.sandbox.run(
                "ctxroute", name, QUESTION, cwd=self.root, env=env, check=False
            ).stdout
        return texts
