import json

import psutil
import pytest

from ctxroute.control import daemon
from ctxroute.text.query import parse_query
from ctxrouted.engine.routing import Request
from ctxrouted.memory.activity import Kind
from ctxrouted.memory.heat import Touch
from support.context import assert_matches_disk, sent_lines
from support.sandbox import eventually
from support.shop import SHOP
from support.talk import Talk

PROMPT = "what does evict_idle do?"


@pytest.fixture
def root(sandbox):
    return sandbox.repository(SHOP)


def touches(harness, talk):
    conversation = harness.engine.memory.of(talk.root).conversation(talk.common["session_id"])
    return [(touch.path, touch.kind.value) for touch in conversation.touches]


def test_heat_cools_exponentially():
    touch = Touch(100, "", "a.py", Kind.EDIT, 0, 0)
    assert [touch.heat(now) for now in (0, 100, 1000, 1900)] == pytest.approx([1, 1, 0.5, 0.25])


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cat shop/cart.py", [("shop/cart.py", "read")]),
        ("cd shop && sed -n '1,5p' \"pricing.py\" | head -3", [("shop/pricing.py", "read")]),
        ("grep -rn compare_digest shop", [("shop/auth/tokens.py", "search")]),
        ("sed -i.bak s/4.9/5.9/ shop/pricing.py", [("shop/pricing.py", "edit")]),
        ("echo cat shop/cart.py; cat /etc/passwd", []),
        ("cat shop/missing.py", []),
    ],
)
def test_shell_commands_warm_files(harness, root, command, expected):
    talk = harness.talk(root)
    talk.shell(command)
    assert touches(harness, talk) == expected


def test_only_the_person_and_the_agent_warm_files(harness, root):
    talk = harness.talk(root)
    assert talk.say("express shipping costs too much")
    talk.event("UserPromptSubmit.task-notification", prompt="<task-notification>done with shop/cart.py")
    assert touches(harness, talk) == []
    talk.say("look at shop/cart.py")
    assert touches(harness, talk) == [("shop/cart.py", "mention")]


def best_for(harness, talk, prompt):
    project = harness.project(talk.root)
    conversation = project.memory.conversation(talk.common["session_id"])
    return project.route(Request(parse_query(prompt), conversation, conversation.trail)).ranking.files[0].file.path


def test_follow_up_finds_the_code_under_work_and_a_new_subject_wins(harness, root):
    talk = harness.talk(root)
    talk.say("express shipping costs too much")
    talk.read("shop/pricing.py")
    talk.edit("shop/pricing.py", "base * 2", "base * 1.5")
    harness.index(root).rescan()
    assert best_for(harness, talk, "Now handle the empty case") == "shop/pricing.py"
    assert "base * 1.5" not in talk.say("Now handle the empty case")  # it wrote that itself
    assert talk.say("thanks, commit this") == ""
    assert (
        next(iter(sent_lines(talk.say("why does decode_token reject a valid signature?"))))[0] == "shop/auth/tokens.py"
    )


def test_nothing_is_sent_twice_until_it_changes(harness, sandbox, root):
    talk = harness.talk(root)
    assert "def evict_idle" in talk.say(PROMPT)
    assert talk.say(PROMPT) == ""
    assert "def evict_idle" in harness.talk(root).say(PROMPT)
    source = SHOP["shop/auth/session.py"]
    sandbox.write(root, {"shop/auth/session.py": "# moved down\n" + source})
    harness.index(root).rescan()
    assert "def evict_idle" not in talk.say(PROMPT)
    sandbox.write(root, {"shop/auth/session.py": source.replace("        oldest = time.time() - IDLE_SECONDS\n", "")})
    harness.index(root).rescan()
    assert "def evict_idle" in talk.say(PROMPT)


@pytest.mark.parametrize("how", ["Read", "cat", "cat -n", "@"])
def test_what_the_agent_has_read_is_only_pointed_to(harness, root, how):
    talk, path = harness.talk(root), "shop/auth/session.py"
    {"Read": lambda: talk.read(path), "@": lambda: talk.say(f"@{path}")}.get(how, lambda: talk.shell(f"{how} {path}"))()
    context = talk.say(PROMPT)
    assert f"{path}:26" in context and "def evict_idle" not in context


def test_partial_reads_and_a_subagents_reads_do_not_count(harness, root):
    talk = harness.talk(root)
    talk.read("shop/auth/session.py", 1, 27)
    talk.subagent("helper").read("shop/auth/session.py")
    assert "def evict_idle" in talk.say(PROMPT)


def test_thirty_prompts_on_one_subject_send_under_a_quarter(harness, root):
    forms = ["fix {}", "why does {} fail?", "explain {}", "add logging to {}", "simplify {}"]
    subjects = [
        "Session.validate",
        "evict_idle",
        "decode_token",
        "the session expiry",
        "token signatures",
        "idle sessions",
    ]
    prompts, talk = [form.format(subject) for form in forms for subject in subjects], harness.talk(root)
    contexts = [talk.say(prompt) for prompt in prompts]
    assert 0 < sum(map(len, contexts)) < sum(len(harness.context(root, prompt)) for prompt in prompts) / 4


def test_compaction_resets_and_restores_the_working_set(harness, root):
    talk = harness.talk(root)
    talk.say(PROMPT)
    talk.edit("shop/cart.py", "quantity < 1", "quantity <= 0")
    harness.index(root).rescan()
    restored = talk.event("SessionStart.compact")
    assert "quantity <= 0" in restored
    assert_matches_disk(restored, root)
    assert "def evict_idle" in talk.say(PROMPT)


def test_rewind_is_noticed_from_the_transcript(harness, sandbox, root):
    transcript = sandbox.home / "talk.jsonl"
    talk = harness.talk(root, transcript_path=str(transcript))

    def say(prompt, name, parent):
        context = talk.say(prompt)
        record = {"type": "user", "uuid": name, "parentUuid": parent, "promptId": talk.common["prompt_id"]}
        with transcript.open("a") as file:
            file.write(f'{json.dumps(record)}\n{{"type": "assistant", "uuid": "{name}+", "parentUuid": "{name}"}}\n')
        return context

    say("fix shipping_cost", "a", None)
    say(PROMPT, "b", "a+")
    assert say(PROMPT, "c", "a+") == ""  # the host writes the new branch only after the hook has run
    assert "def evict_idle" in talk.shell("true")
    assert "def shipping_cost" not in say("fix shipping_cost", "d", "c+")


def test_restarted_daemon_keeps_the_state(sandbox):
    talk = Talk(sandbox, sandbox.indexed(SHOP))
    assert "def evict_idle" in talk.say(PROMPT)
    talk.edit("shop/pricing.py", "base * 2", "base * 1.5")
    sandbox.run("ctxrouted", "restart")
    sandbox.run("ctxroute", "index", cwd=talk.root)
    talk.event("SessionStart.resume")
    assert "def evict_idle" not in talk.say(PROMPT)
    assert "base * 1.5" in talk.event("SessionStart.compact")


def test_subagents_get_their_own_task(harness, sandbox, root):
    talk = harness.talk(root, transcript_path=str(sandbox.home / "talk.jsonl"))
    talk.say(PROMPT)
    talk.tool("PreToolUse.Agent", {"prompt": PROMPT})
    assert "def evict_idle" in talk.subagent("one").event("SubagentStart")

    tasks = {"two": "fix shipping_cost", "three": "explain renderInvoice"}
    for name, task in tasks.items():
        talk.tool("PreToolUse.Agent", {"prompt": task}, tool_use_id=f"call-{name}")
        sandbox.write(
            sandbox.home, {f"talk/subagents/agent-{name}.meta.json": json.dumps({"toolUseId": f"call-{name}"})}
        )
    assert [talk.subagent(name).event("SubagentStart") for name in ("three", "two")] == ["", ""]
    assert "function renderInvoice" in talk.subagent("three").shell("true")
    assert "def shipping_cost" in talk.subagent("two").shell("true")


def test_changed_signature_names_unopened_callers_once(harness, sandbox, root):
    test = "from shop.pricing import apply_discount\n\n\ndef test_it():\n    apply_discount(1, None)\n"
    sandbox.write(root, {"tests/test_pricing.py": test, "shop/opened.py": test})
    talk = harness.talk(root)
    eventually(lambda: harness.index(root).builder.snapshot.file("shop/opened.py"))
    talk.read("shop/opened.py")
    assert talk.edit("shop/pricing.py", "return amount\n", "return +amount\n") == ""
    assert talk.edit("shop/pricing.py", "(amount, coupon):", "(amount,  coupon):  # spacing") == ""
    context = talk.edit("shop/pricing.py", "coupon):", "coupon, currency):")
    assert "`apply_discount` in shop/pricing.py has a new signature" in context
    assert "callers: shop/cart.py:1,15\ntests: tests/test_pricing.py:1,5\n" in context
    assert talk.edit("shop/pricing.py", "currency):", "currency, rate):") == ""


def test_shortened_and_reverted_code_is_sent_again(harness, sandbox, root):
    talk, source = harness.talk(root), SHOP["shop/pricing.py"]
    for version in (source, source.rpartition("    return base")[0], source.replace("8.9", "9.9"), source):
        sandbox.write(root, {"shop/pricing.py": version})
        harness.index(root).rescan()
        assert "def shipping_cost" in talk.say("explain shipping_cost")


def test_reply_that_came_too_late_does_not_count_as_sent(sandbox):
    talk = Talk(sandbox, sandbox.indexed(SHOP))
    process = psutil.Process(daemon.call("/health")["pid"])
    process.suspend()
    try:
        assert "def evict_idle" not in talk.say(PROMPT)
    finally:
        process.resume()
    assert "def evict_idle" in talk.say(PROMPT)
