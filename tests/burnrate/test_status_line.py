"""The status line as it is installed: through a real shell, to a real daemon."""

import json
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

import ctxroute
from ctxroute import locations
from ctxroute.install.claude_statusline import command_around
from support.sandbox import eventually
from support.talk import Talk

THEIRS = [
    "cat",
    "input=$(cat); printf '\\033[32m%s\\n\\n' \"it's ${#input}\"; echo oops >&2; exit 3",
    "echo ~ $# # reads nothing",
    "cat <<EOF &\nhere\nEOF\nwait",
]


def show(sandbox, payload, theirs="", **options):
    return sandbox.run("sh", "-c", command_around(theirs), stdin=json.dumps(payload) + "\n", **options).stdout


@pytest.mark.parametrize("shell", ["sh", "bash"])
@pytest.mark.parametrize("python", [sys.executable, "/gone/python"], ids=["down", "removed"])
@pytest.mark.parametrize("theirs", THEIRS)
def test_their_command_behaves_as_before(sandbox, monkeypatch, shell, python, theirs):
    monkeypatch.setattr(sys, "executable", python)
    stdin = json.dumps({"cwd": "$HOME `echo x` \\ %s \n é", "pad": "x" * 100_000}, ensure_ascii=False) + "\n"
    before, after = (sandbox.run(shell, "-c", c, stdin=stdin, check=False) for c in (theirs, command_around(theirs)))
    assert (after.stdout, after.stderr, after.returncode) == (before.stdout, before.stderr, before.returncode)


def test_their_command_does_not_wait_for_a_frozen_daemon(sandbox):
    folder = Path(next(iter(locations.socket_folders())))
    folder.mkdir(mode=0o700, parents=True)
    with socket.socket(socket.AF_UNIX) as frozen:
        frozen.bind(str(folder / locations.SOCKET_NAME))
        frozen.listen()
        frozen.settimeout(10)
        assert show(sandbox, {}, "wait; echo mine") == "mine\n"
        with frozen.accept()[0] as connection:
            assert connection.recv(4096).startswith(b"POST /statusline/claude")
            with pytest.raises(BlockingIOError):  # our client has not yet given up
                connection.recv(1, socket.MSG_DONTWAIT)
        assert show(sandbox, {}) == ""


def test_ours_is_empty_without_a_daemon(sandbox):
    assert show(sandbox, sandbox.payload("statusline", sandbox.home)) == ""


def test_the_client_imports_no_more_than_the_hook():
    code = "import sys; sys.path.append(sys.argv[1]); import ctxroute.hook; before = set(sys.modules);"
    code += "import ctxroute.statusline; print(*set(sys.modules) - before)"
    printed = subprocess.check_output([sys.executable, "-I", "-S", "-c", code, Path(ctxroute.__file__).parents[1]])
    assert printed == b"ctxroute.statusline\n"


def test_our_line_and_a_notice_through_the_daemon(sandbox):
    root = sandbox.indexed({"cart.py": "def compute_total(items):\n    return sum(items)\n"})
    early, later = (sandbox.payload(name, root) for name in ("statusline.before-first-reply", "statusline"))
    for limit in later["rate_limits"].values():
        limit["resets_at"] = int(time.time()) + 3600
    talk = Talk(sandbox, root, session_id=later["session_id"])
    assert show(sandbox, early) == "ctxroute\n"
    talk.say("Fix compute_total in cart.py")
    assert show(sandbox, later) == "ctxroute · cart.py · context 25% · 5-hour limit 42%\n"

    later["rate_limits"]["five_hour"]["used_percentage"] = 100
    assert show(sandbox, later, "echo mine") == "mine\n"
    eventually(lambda: "limit 100%" in show(sandbox, early))
    talk.event("Stop")
    assert "5-hour limit is used up" in talk.reply["systemMessage"]

    assert show(sandbox, later, env={"CTXROUTE_DISABLED": "1"}) == ""
    sandbox.run("ctxroute", "off", "--project", cwd=root)
    assert show(sandbox, later) == ""
