import json
import re
import time
from pathlib import Path

import pytest

from ctxroute.text.wrapper import CLOSING, utf16_length
from ctxrouted.handlers.continuity.handler import WELCOME
from ctxrouted.handlers.guardrails import guard, host
from support.shop import SHOP

EXAMPLE = re.search(
    r"<!-- tested -->\n```python\n(.*?)```", (Path(__file__).parents[2] / "docs/guardrails.md").read_text(), re.S
)[1]
HEAD = "import time\nfrom ctxroute.plugin import Plugin, Reply\nclass Migrations(Plugin):\n"


@pytest.fixture
def install(sandbox, harness, monkeypatch, request):
    def as_package(source):
        module = f"plugin_{abs(hash(request.node.name))}"
        files = {
            f"{module}.py": source,
            "mine-1.dist-info/METADATA": "Name: mine\nVersion: 1\n",
            "mine-1.dist-info/entry_points.txt": f"[ctxroute.plugins]\nmine = {module}:Migrations\n",
        }
        monkeypatch.syspath_prepend(sandbox.write(sandbox.home / "site", files))
        harness.dispatcher.plugins.discover().result()
        return harness.talk(sandbox.repository(SHOP))

    return as_package


def test_example_from_the_docs(install):
    talk = install(EXAMPLE)
    context = talk.say("explain the till")
    assert "def total" in context and "append-only" in context
    assert "append-only" not in talk.say("fix evict_idle")
    talk.tool("PreToolUse.Edit", {"file_path": str(talk.root / "migrations/1.py")})
    assert talk.reply["hookSpecificOutput"]["permissionDecision"] == "deny"


@pytest.mark.parametrize(
    "body", ["raise SystemExit(2)", "1 / 0", "time.sleep(2)", "return 'text'", "return Reply(context=3)"]
)
def test_faulty_plugin_never_costs_a_prompt_and_rests_in_that_project(install, harness, monkeypatch, body):
    talk = install(f"{HEAD}    def before_prompt(self, event, context): {body}\n")
    for name in ("evict_idle", "shipping_cost", "decode_token", "add_item"):
        began = time.monotonic()
        assert f"def {name}" in talk.say(f"explain {name}")
        assert time.monotonic() - began < 1
    entry = harness.dispatcher.plugins.find("mine")
    assert entry.calls.total() == 3 and "after faults" in entry.why_off(talk.root)
    assert entry.why_off(talk.root.parent / "another") is None
    monkeypatch.setattr(host, "REST_SECONDS", 0)
    assert entry.why_off(talk.root) is None


def test_the_guard_outlasts_its_own_faults(sandbox, harness, monkeypatch):
    talk = harness.talk(sandbox.repository(SHOP))
    with monkeypatch.context() as patch:
        patch.setattr(guard, "judge", lambda *_: 1 / 0)
        for _ in range(5):
            talk.tool("PreToolUse.Bash", {"command": "ls"})
    talk.tool("PreToolUse.Bash", {"command": "rm -rf ~"})
    assert talk.reply["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_plugin_that_does_not_import(install, harness):
    assert "def evict_idle" in install("import missing_module").say("explain evict_idle")
    assert "missing_module" in harness.dispatcher.plugins.find("mine").why_off(None)


def test_halting_a_prompt_and_never_waking_the_agent(install):
    callbacks = "".join(
        f"    def {name}(s, e, c): return Reply('more', 'note', 'no')\n" for name in ("before_prompt", "on_stop")
    )
    talk = install(HEAD + callbacks)
    talk.say("explain evict_idle")
    assert talk.reply == {"systemMessage": "note", "decision": "block", "reason": "no"}
    talk.event("Stop")
    assert talk.reply == {"systemMessage": "note"}


def test_everything_at_once_stays_under_the_hosts_cap(install):
    talk = install(f"{HEAD}    def after_prompt(self, event, context): return Reply('😀' * 20000, 'x' * 20000)\n")
    context = talk.say("explain evict_idle")
    assert CLOSING in context and max(utf16_length(context), utf16_length(talk.reply["systemMessage"])) < 10_000


def test_switching_takes_effect_at_once(sandbox):
    root = sandbox.indexed(SHOP)
    write = sandbox.payload("PreToolUse.Write", root, tool_input={"file_path": str(root / "shop/cart.py")})

    def plugins(*arguments, **options):
        return sandbox.run("ctxroute", "plugins", *arguments, cwd=root, **options)

    assert re.findall(r"^(\w+) +off", plugins("list").stdout, re.M) == ["format"]
    assert sandbox.hook(write)
    plugins("disable", "verifyfirst")
    assert not sandbox.hook(write)
    plugins("enable", "verifyfirst", "--project")
    assert sandbox.hook(write)
    status = json.loads(plugins("status", "verifyfirst", "--json").stdout)
    assert status["counts"] == {"deny": 2} and status["recent"][0]["message"] == "write over unread shop/cart.py"
    assert "--project" in plugins("enable", "format", check=False).stderr
    assert "there is no plugin 'nope'" in plugins("enable", "nope", check=False).stderr


def test_an_ordinary_hour_raises_no_notice(sandbox, harness):
    talk, replies = harness.talk(sandbox.repository(SHOP)), []
    send = talk.send
    talk.send = lambda payload: replies.append((payload["hook_event_name"], send(payload))) or replies[-1][1]

    def shell(command):
        talk.tool("PreToolUse.Bash", {"command": command})
        talk.shell(command)

    talk.event("SessionStart.startup")
    assert list(replies.pop()[1].values()) == [WELCOME]
    for round in range(12):
        talk.say(f"the cart total should add fee number {round}")
        shell("git status --short && grep -rn total shop | head")
        talk.read("shop/cart.py")
        for step in range(3):  # each test run gets further than the last
            old, new = (
                "        return apply_discount",
                f"        amount += {round}.{step}\n        return apply_discount",
            )
            talk.tool(
                "PreToolUse.Edit", {"file_path": str(talk.root / "shop/cart.py"), "old_string": old, "new_string": new}
            )
            talk.edit("shop/cart.py", old, new)
            shell(f"echo 'FAILED test_fee_{'abc'[step]}' > ../out; true")
            shell("cat ../out; exit 1" if step < 2 else "cat ../out; exit 0")
        shell("rm -rf build && git add -A && git -c user.name=t -c user.email=t@example.invalid commit -qm 'Add a fee'")
        talk.event("Stop")
    assert len(replies) == 300
    assert [
        reply for name, reply in replies if reply and (name != "UserPromptSubmit" or "systemMessage" in reply)
    ] == []
