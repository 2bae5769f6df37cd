"""Bets after the agent's own searches and reads, its last answer, and an accepted plan."""

import pytest

from ctxroute.agents.events import Action, ToolCall, ToolResult
from ctxrouted.engine.lookups import searches_in, with_hits
from support.context import assert_matches_disk, sent_lines
from support.shop import SHOP
from support.talk import Talk

VAGUE = "something is off for a few customers, can you look into it and fix it?"
PRICING = "shop/pricing.py (whole file, 9 lines)"


@pytest.fixture
def root(sandbox):
    return sandbox.repository(SHOP)


@pytest.fixture
def talk(harness, root):
    talk = harness.talk(root, parts=True)
    assert not sent_lines(talk.say(VAGUE))
    return talk


@pytest.mark.parametrize(
    "command",
    [
        "grep -rn shipping_cost .",
        "grep -rl shipping_cost shop | head",
        "cd shop && grep -n shipping_cost *.py",
        "grep -n shipping_cost shop/pricing.py",
        "git grep -n shipping_cost",
        "find . -name 'pricing*'",
        "grep -rn shipping_cost $PWD/shop",
    ],
)
def test_a_shell_search_brings_its_hit(talk, root, command):
    context = talk.look(command)
    assert PRICING in context
    assert_matches_disk(context, root)
    assert PRICING not in talk.look(command)


@pytest.mark.parametrize(
    ("tool", "pattern", "output"),
    [
        ("Grep", "shipping_cost", "Found 1 file\nshop/pricing.py"),
        ("Grep", "shipping_cost", "shop/pricing.py-6-\nshop/pricing.py:7:def shipping_cost(weight_grams, express):"),
        ("Glob", "**/pricing*", "{root}/shop/pricing.py"),
    ],
)
def test_grep_and_glob_bring_their_hit(talk, root, tool, pattern, output):
    assert PRICING in talk.batch((tool, {"pattern": pattern}, output.format(root=root)))


@pytest.mark.parametrize(
    ("command", "output", "found"),
    [
        ("rg -n total", "shop/cart.py:13:a:1:b\nnowhere.py:2:x\n.env:1:x", {"shop/cart.py": [13]}),
        ("rg -n total shop/cart.py", "13:total\n14-x\n15:a.py:3:", {"shop/cart.py": [13, 15]}),
        ("cd shop/auth; grep -c x ../cart.py tokens.py", "../cart.py:2", {"shop/cart.py": []}),
        ("grep -rn total /etc", "/etc/cart.py:1:x\n\0:1:", {}),
    ],
)
def test_hits_are_read_from_the_output(harness, sandbox, root, command, output, found):
    harness.index(sandbox.write(root, {".env": "x"}))
    searches = searches_in([(ToolCall("", "Bash", Action.SHELL, text=command), ToolResult(output))], root)
    assert [search.found for search in with_hits(harness.project(root).view(), searches)] == [found]


def test_the_batch_is_answered_and_not_its_calls(talk):
    assert talk.shell("grep -rn shipping_cost .") == ""
    assert talk.look("ls; git status") == ""
    assert talk.look("echo shop/pricing.py | grep pricing") == ""
    assert talk.reply == {}


def test_what_the_batch_read_itself_is_not_sent(talk):
    context = talk.look("grep -rn shipping_cost shop; cat shop/pricing.py")
    assert "def shipping_cost" not in context


def test_a_read_brings_the_other_end(harness, root):
    talk = harness.talk(root, parts=True)
    talk.say("@shop/cart.py ok")
    talk.say("people get logged out, please fix it")
    talk.read("shop/auth/session.py")
    talk.batch(("Read", {"file_path": str(root / "shop/auth/session.py")}, ""))
    assert "def decode_token" in talk.heard


def test_a_changed_file_is_sent_as_it_is_now(talk, sandbox, root):
    sandbox.write(root, {"shop/pricing.py": SHOP["shop/pricing.py"].replace("8.9", "9.9")})
    context = talk.look("grep -rl shipping_cost shop")
    assert "9.9" in context
    assert_matches_disk(context, root)


def test_the_last_answer_says_what_yes_means(harness, root):
    def after(answer):
        talk = harness.talk(root)
        talk.say("what should we do next?")
        talk.event("Stop", last_assistant_message=answer)
        return talk.say("yes, do it")

    one = after("I would rewrite `renderInvoice` in web/invoice.ts to show the order's date. Shall I?")
    other = after("I would make `decode_token` in shop/auth/tokens.py check the expiry. Shall I?")
    assert "web/invoice.ts" in one and "web/invoice.ts" not in other
    assert "shop/auth/tokens.py" in other and "shop/auth/tokens.py" not in one


def test_an_accepted_plan_is_a_new_request(talk):
    plan = "# Plan\n\nChange `shipping_cost` in shop/pricing.py to triple the express rate.\n"
    assert talk.event("PostToolUse.ExitPlanMode", tool_response={"plan": plan}) == ""
    assert "def shipping_cost" in talk.batch(("ExitPlanMode", {}, "User has approved your plan."))


def test_a_subagent_has_its_own_bets(talk):
    assert PRICING in talk.look("grep -rn shipping_cost .")
    assert PRICING in talk.subagent("one").look("grep -rn shipping_cost .")


def test_a_held_out_conversation_gets_none(harness, sandbox, root):
    sandbox.write(sandbox.home, {".config/ctxroute/config.toml": "holdout_percent = 100"})
    assert harness.talk(root, parts=True).look("grep -rn shipping_cost .") == ""


def test_through_the_installed_hooks(sandbox):
    talk = Talk(sandbox, sandbox.indexed(SHOP), parts=True)
    talk.say(VAGUE)
    assert PRICING in talk.look("grep -rn shipping_cost .")


@pytest.mark.parametrize("command", ["grep -n -A9 'def apply' shop/pricing.py", "grep -rn -A9 'def apply' shop"])
def test_what_a_search_printed_around_its_hit_is_not_sent(talk, command):
    assert "def shipping_cost" not in talk.look(command)


def test_the_end_of_a_long_answer_counts(harness, root):
    talk = harness.talk(root)
    talk.say("what should we do next?")
    talk.event("Stop", last_assistant_message="So far so good. " * 400 + "Next I would change web/invoice.ts. Shall I?")
    assert "web/invoice.ts" in talk.say("yes, do it")


def steps(count):
    return "".join(
        f"def step_{n}(order):\n    order.log.append({n})\n    return order.total * {n}\n\n\n" for n in range(count)
    )


@pytest.mark.parametrize(("reply", "is_sent"), [("yes, do it", True), ("no thanks", False)])
def test_yes_brings_the_function_that_the_answer_named(harness, sandbox, reply, is_sent):
    text = f"{steps(200)}def settle_refund(order):\n    return -order.total\n"
    talk = harness.talk(sandbox.repository(SHOP | {"shop/ledger.py": text}), parts=True)
    talk.say("what should we do next?")
    talk.event("Stop", last_assistant_message="I could change `settle_refund` in shop/ledger.py. Shall I?")
    context = talk.say(reply)
    assert ("return -order.total" in context) == is_sent
    assert "def step_3(" not in context


def test_a_search_within_one_file_does_not_bring_all_of_it(harness, sandbox):
    root = sandbox.repository(SHOP | {"shop/ledger.py": steps(90)})
    everywhere, within = harness.talk(root, parts=True), harness.talk(root, parts=True)
    for talk in (everywhere, within):
        talk.say(VAGUE)
    assert "shop/ledger.py (whole file" in everywhere.look("grep -rn step_40 .")
    assert len(within.look("grep -n step_40 shop/ledger.py")) < 3500
