"""Replies of several parts, through the installed hook and a real socket."""

import asyncio
import itertools
import time

import pytest

from ctxroute import transport
from ctxroute.agents.events import Reply
from ctxroute.control import daemon, launch
from ctxrouted.server import parts
from ctxrouted.server.parts import Part, SharedEvents
from support.sandbox import contexts_of, eventually
from support.scripted_daemon import scripted_daemon
from support.shop import SHOP
from support.talk import Talk

PROMPT = "apply_discount rounds wrongly"


@pytest.fixture
def talk(sandbox):
    with scripted_daemon(sandbox):
        yield Talk(sandbox, sandbox.repository(SHOP), parts=True)


def in_turn(talk, order, prompt=PROMPT):
    """The replies of these hooks, run one after the other, by their numbers."""
    payload = talk.sandbox.payload("UserPromptSubmit", talk.root, prompt=prompt)
    replies = {number: talk.sandbox.hook(payload, label=f"{number}/3") for number in order}
    return [replies[number] for number in sorted(order)]


def marks(dispatch, name="UserPromptSubmit", total=3):
    return [f"{name} {dispatch}: {number} of {total}" for number in range(1, total + 1)]


def test_the_same_payload_in_every_order_is_one_event_each_time(talk):
    for dispatch, order in enumerate(itertools.permutations((1, 2, 3)), 1):
        replies = in_turn(talk, order)
        assert contexts_of(replies) == marks(dispatch)
        assert [reply.get("systemMessage") for reply in replies] == ["note", None, None]
    assert daemon.call("/status")["latency_ms"]["prompts"] == 6


def test_hooks_side_by_side_wait_for_the_one_dispatch(talk):
    assert talk.say("slowly").splitlines() == marks(1)
    assert talk.subagent("a").event("SubagentStart").splitlines() == marks(2, "SubagentStart")
    assert talk.event("PostToolBatch.two-reads").splitlines() == marks(3, "PostToolBatch", 2)


def test_a_hook_without_a_label_gets_one_part(talk):
    assert [talk.sandbox.prompt(talk.root, PROMPT)] == marks(1, total=1)


def test_a_part_that_was_not_fetched_goes_to_no_other_event(talk):
    in_turn(talk, (1, 2))
    assert contexts_of(in_turn(talk, (3, 2, 1), "another prompt")) == marks(2)
    assert contexts_of(in_turn(talk, (1, 3, 2))) == marks(3)


def test_a_blocked_prompt_sends_no_further_parts(talk):
    first, *others = in_turn(talk, (2, 1, 3), "block this")
    assert first["decision"] == "block"
    assert others == [{}, {}]


def test_a_dispatch_that_is_not_ready_runs_once_and_the_first_hook_searches(talk):
    first, *others = in_turn(talk, (3, 1, 2), f"{PROMPT}, not ready")
    assert "shop/pricing.py:1-" in contexts_of([first])[0]
    assert others == [{}, {}]
    assert talk.say(PROMPT).splitlines() == marks(2)


def test_an_impossible_part_is_refused(talk):
    for label in ("0/3", "4/3", "1/99", "x"):
        assert transport.exchange("POST", f"/hooks/claude?part={label}", b"{}", 5)[0] == 400


def test_only_the_first_hook_stands_in_for_an_absent_daemon(sandbox):
    talk = Talk(sandbox, sandbox.repository(SHOP), parts=True)
    assert in_turn(talk, (2, 3)) == [{}, {}]
    assert (
        sandbox.hook(sandbox.payload("PreToolUse.Bash", talk.root, tool_input={"command": "rm -rf ~"}), label="2/2")
        == {}
    )
    assert not (launch.runtime_folder() / "attempts").exists()
    assert talk.say(PROMPT).count("shop/pricing.py:1-") == 1
    eventually(lambda: "def apply_discount" in sandbox.prompt(talk.root, PROMPT, parts=True))


def test_all_hooks_in_this_process(sandbox, harness, monkeypatch):
    talk = harness.talk(sandbox.repository(SHOP), parts=True)
    replies = [Reply("a", more=("b",)), Reply(more=("c", "d"))]
    monkeypatch.setattr(harness.dispatcher, "respond", lambda event: Reply.joined(replies))
    assert talk.say(PROMPT) == "a\nb\nc"


def test_a_plugin_may_not_fill_further_parts():
    assert not Reply(more=("b",)).is_well_formed()


def fetch_in_turn(requests, pause=0):
    """For each payload and number, the dispatch that answered it."""
    dispatches = itertools.count(1)
    events = SharedEvents()

    async def answer():
        return [next(dispatches)] * 2

    async def fetch(payload, number):
        time.sleep(pause)
        return await events.fetch(payload, Part(number, 2), answer)

    async def fetch_all():
        return [await fetch(*request) for request in requests]

    return asyncio.run(fetch_all())


def test_parts_expire(monkeypatch):
    monkeypatch.setattr(parts, "KEEP_SECONDS", 0.01)
    assert fetch_in_turn([(b"a", 1), (b"a", 2)], pause=0.02) == [1, 2]


def test_the_oldest_of_too_many_events_is_dropped(monkeypatch):
    monkeypatch.setattr(parts, "MAX_OPEN_EVENTS", 2)
    assert fetch_in_turn([(b"a", 1), (b"b", 1), (b"c", 1), (b"b", 2), (b"a", 2)]) == [1, 2, 3, 2, 4]
