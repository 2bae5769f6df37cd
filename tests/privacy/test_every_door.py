"""Each door against each rule, made before and after the text was learned."""

import json
import subprocess
import sys

import pytest

from ctxroute import transport
from ctxroute.api import Client
from ctxroute.cli import main
from ctxroute.install.hooks import EVENTS
from ctxrouted.server.app import ROUTERS
from ctxrouted.server.mcp_tools import TOOLS
from support.doors import MARK, Doors, make_project

DENY = {"permissions": {"deny": ["Read(vaultdir/**)"]}}

# These give figures, the user's own words, or paths that the caller has just given.
TELL_NOTHING = {
    *(f"hook {name}" for name in ("PreToolUse", "Stop")),
    *(f"ctxroute {name}" for name in "init uninstall status index benchmark ingest forget doctor diagnostic".split()),
    *(f"ctxroute {name}" for name in ("on", "off", "socket", "version", "plugins enable", "plugins disable")),
    *("ctxroute compress stats", "ctxroute graph stats", "mcp check", "Client.record", "Client.get_tier"),
    *("/status", "/ingest", "/forget", "/notes/stats", "/plugins/switch", "/port", "/", "/static/{name}"),
}
# These print what another door gives them.
PASS_ON = {"ctxroute mcp", "ctxroute dashboard", "ctxroute graph path", "ctxroute graph cycles", "/hooks/{agent}"}


class Rules:
    """Each method hides `vaultdir/`."""

    def __init__(self, sandbox, monkeypatch):
        self.sandbox = sandbox
        self.patch = monkeypatch
        self.processes = []

    def gitignore(self, root):
        self.sandbox.write(root, {".gitignore": "vaultdir/\n"})

    def gitignore_below_the_root(self, root):
        self.sandbox.write(root, {"vaultdir/.gitignore": "*\n"})

    def git_exclude(self, root):
        self.sandbox.write(root, {".git/info/exclude": "vaultdir/\n"})

    def ctxrouteignore(self, root):
        self.sandbox.write(root, {".ctxrouteignore": "vaultdir/\n"})

    def ctxrouteignore_below_the_root(self, root):
        self.sandbox.write(root, {"vaultdir/.ctxrouteignore": "*\n"})

    def deny(self, root):
        self._settings(root / ".claude", DENY)

    def ask(self, root):
        self._settings(root / ".claude", {"permissions": {"ask": ["Read(vaultdir/**)"]}})

    def sandbox_deny_read(self, root):
        self._settings(root / ".claude", {"sandbox": {"filesystem": {"denyRead": ["./vaultdir"]}}})

    def working_folders(self, root):
        self._settings(root / "shop/.claude", {"permissions": {"blockReadsOutsideWorkingDirectories": True}})
        self.patch.setenv("CLAUDE_PROJECT_DIR", str(root / "shop"))

    def command_line(self, root):
        command = [sys.executable, "-c", "input()", "--disallowedTools", "Read(vaultdir/**)"]
        self.processes.append(subprocess.Popen(command, stdin=subprocess.PIPE))
        self.patch.setenv("CLAUDE_PID", str(self.processes[-1].pid))

    def off(self, root):
        self.sandbox.run("ctxroute", "off", "--project", cwd=root)

    def worktree_off(self, root):
        self.off(root.parents[2])

    def worktree_ctxrouteignore(self, root):
        self.ctxrouteignore(root.parents[2])

    def _settings(self, folder, values):
        self.sandbox.write(folder, {"settings.local.json": json.dumps(values)})


@pytest.fixture
def rules(sandbox, monkeypatch):
    made = Rules(sandbox, monkeypatch)
    yield made
    for process in made.processes:
        process.communicate(b"\n")


def project(sandbox, name, in_worktree=False):
    root = make_project(sandbox, name)
    if not in_worktree:
        return root
    sandbox.git(root, "worktree", "add", "-q", ".claude/worktrees/a")
    return root / ".claude/worktrees/a"


def leaks(doors):
    return {name: text for name, text in doors.open_all().items() if MARK in text.lower()}


@pytest.mark.parametrize("rule", [name for name in vars(Rules) if not name.startswith("_")])
def test_no_door_shows_what_a_rule_hides(sandbox, rules, rule):
    later, earlier = (Doors(sandbox, project(sandbox, name, "worktree" in rule), "vaultdir") for name in "ab")
    later.work()
    getattr(rules, rule)(later.root)
    assert leaks(later) == {}
    getattr(rules, rule)(earlier.root)
    earlier.work()
    assert leaks(earlier) == {}


def test_no_door_shows_a_built_in_name(sandbox):
    doors = Doors(sandbox, project(sandbox, "a"), "vaultdir/.secrets")
    doors.work()
    assert leaks(doors) == {}


def test_every_door_is_tried_and_shows_the_file_when_no_rule_hides_it(sandbox, monkeypatch):
    targets = set()
    exchange = transport.exchange
    monkeypatch.setattr(transport, "exchange", lambda *given: targets.add(given[1]) or exchange(*given))
    doors = Doors(sandbox, project(sandbox, "a"), "vaultdir")
    doors.work()
    texts = doors.open_all()
    assert {name: text for name, text in texts.items() if MARK not in text.lower()} == {}

    existing = {
        *(f"hook {event.name}" for event in EVENTS),
        *commands("ctxroute", main),
        *(f"mcp {name}" for name in TOOLS),
        *(f"Client.{name}" for name in vars(Client) if not name.startswith("_")),
        *(route.path for router in ROUTERS for route in router.routes),
    }
    tried = targets | {name.partition(":")[0] for name in texts}
    assert existing - tried == TELL_NOTHING | PASS_ON


def commands(name, command):
    if not hasattr(command, "list_commands"):
        return [name]
    return [
        each
        for word in command.list_commands(None)
        for each in commands(f"{name} {word}", command.get_command(None, word))
    ]
