"""The hook, run as the host runs it, whatever state the daemon is in."""

import json
import os
import shutil
import signal
import socket
import sys
import threading
import time
from pathlib import Path

import pytest

import ctxroute
from ctxroute import locations
from ctxroute.agents.events import Place
from ctxroute.control import daemon, launch
from support.context import assert_matches_disk
from support.sandbox import eventually
from support.shop import SHOP

PROMPT = "apply_discount rounds wrongly"


def test_two_projects_each_get_their_own_code(sandbox):
    first = sandbox.indexed(SHOP)
    sandbox.git(first, "worktree", "add", "-q", ".claude/worktrees/x")
    second = sandbox.write(first / ".claude/worktrees/x", {"shop/pricing.py": "def apply_discount():\n    return 0\n"})
    sandbox.run("ctxroute", "index", cwd=second)
    before = sandbox.git(first, "status", "--porcelain", "--ignored")
    for root in (first, second):
        context = sandbox.prompt(root / "shop", PROMPT)
        assert "def apply_discount" in context and "worktrees" not in context
        assert_matches_disk(context, root)
    assert sandbox.git(first, "status", "--porcelain", "--ignored") == before


def test_absent_daemon_gives_paths_and_is_started(sandbox):
    root = sandbox.repository(SHOP)
    context = sandbox.prompt(root, PROMPT)
    assert "shop/pricing.py:1-" in context and "\t" not in context
    eventually(lambda: "def apply_discount" in sandbox.prompt(root, PROMPT))


def test_cold_search_gives_five_paths_at_most_and_nothing_for_chat(sandbox):
    root = sandbox.repository(SHOP | {f"copy{number}.py": SHOP["shop/pricing.py"] for number in range(9)})
    sandbox.run("ctxrouted", "stop")
    assert sandbox.prompt(root, PROMPT).count(".py:") == 5
    assert [sandbox.prompt(root, chat) for chat in ("yes", "commit this", "what time is it in Oslo?")] == [""] * 3
    time.sleep(1)
    assert not daemon.is_answering()


def test_frozen_daemon_is_given_up_on(sandbox):
    root = sandbox.indexed(SHOP)
    pid = daemon.call("/health")["pid"]
    os.kill(pid, signal.SIGSTOP)
    try:
        began = time.monotonic()
        assert "shop/pricing.py:1-" in sandbox.prompt(root, PROMPT)
        assert time.monotonic() - began < 2
    finally:
        os.kill(pid, signal.SIGCONT)


def test_reply_cut_short_is_not_passed_on(sandbox):
    root = sandbox.repository(SHOP)
    sandbox.run("ctxrouted", "stop")

    def die_in_mid_reply():
        with listener.accept()[0] as connection:
            connection.recv(65536)
            connection.sendall(b'HTTP/1.1 200 OK\r\ncontent-length: 500\r\n\r\n{"hookSpecific')

    with socket.create_server(str(launch.runtime_folder() / locations.SOCKET_NAME), family=socket.AF_UNIX) as listener:
        threading.Thread(target=die_in_mid_reply).start()
        assert "shop/pricing.py:1-" in sandbox.prompt(root, PROMPT)


@pytest.mark.parametrize("warm", [True, False], ids=["warm", "cold"])
def test_silent_where_there_is_nothing_to_say(sandbox, warm):
    root = sandbox.repository(SHOP)
    sandbox.git(sandbox.home, "init", "-q")
    sandbox.run(*(["ctxroute", "index"] if warm else ["ctxrouted", "stop"]), cwd=root)
    payloads = [
        *("", "not json", "[]", "[" * 100_000, '{"hook_event_name": "UserPromptSubmit", "prompt": 3, "cwd": null}'),
        sandbox.payload("Stop", root),
        sandbox.payload("UserPromptSubmit.task-notification", root),
        sandbox.payload("UserPromptSubmit.slash-command", root),
        sandbox.payload("UserPromptSubmit", sandbox.home, prompt="sort my holiday photos by date"),
        sandbox.payload("UserPromptSubmit", root / "removed", prompt=PROMPT),
        sandbox.payload("UserPromptSubmit", root, prompt=PROMPT) | {"cwd": "/a\0b"},
    ]
    assert [sandbox.hook(payload) for payload in payloads] == [{}] * len(payloads)
    assert sandbox.prompt(root, PROMPT, env={"CTXROUTE_DISABLED": "1"}) == ""
    if warm:
        assert [project["root"] for project in daemon.call("/status")["projects"]] == [str(root)]
        assert "Traceback" not in launch.log_path().read_text()


@pytest.mark.parametrize("warm", [True, False], ids=["warm", "cold"])
def test_off_and_on(sandbox, warm):
    first, second = sandbox.repository(SHOP, "first"), sandbox.repository(SHOP, "second")
    sandbox.run("ctxrouted", "start" if warm else "stop")

    def after(*command):
        sandbox.run("ctxroute", *command, cwd=first)
        return [bool(sandbox.prompt(root, PROMPT)) for root in (first, second)]

    assert after("off", "--project") == [False, True]
    assert after("off") == [False, False]
    assert after("on") == [False, True]
    assert after("on", "--project") == [True, True]


def test_bad_setting_is_mentioned_once_and_routing_goes_on(sandbox):
    root = sandbox.indexed(SHOP | {".ctxroute.toml": "budget_tokens = -1"})
    first, second = (sandbox.hook(sandbox.payload("UserPromptSubmit", root, prompt=PROMPT)) for _ in range(2))
    assert ".ctxroute.toml: budget_tokens must be" in first["systemMessage"]
    assert "def apply_discount" in first["hookSpecificOutput"]["additionalContext"]
    assert "systemMessage" not in second


def test_removed_project_is_unloaded(sandbox, engine):
    root = sandbox.repository(SHOP)
    engine.open(root, Place.nowhere(root)).wait_until_complete(30)
    shutil.rmtree(root)
    engine.tidy()
    assert engine.loaded() == []


def test_fast_path_imports_nothing_more(sandbox):
    code = "import sys; sys.path.append(sys.argv[1]); old = set(sys.modules); import ctxroute.hook"
    code += "; new = set(sys.modules) - old; import json; print(json.dumps(sorted(new)))"
    done = sandbox.run(sys.executable, "-I", "-S", "-c", code, Path(ctxroute.__file__).parent.parent)
    assert json.loads(done.stdout) == [
        "_socket",
        "ctxroute",
        "ctxroute.hook",
        "ctxroute.locations",
        "ctxroute.transport",
    ]
