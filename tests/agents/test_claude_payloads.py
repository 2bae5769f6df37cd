"""What the adapter takes from Claude Code's payloads."""

import json

from ctxroute.agents.claude.hooks import parse_event
from ctxroute.agents.events import Action

PLAN = "# Plan\nChange the heron.\n"


def parsed(sandbox, name, **fields):
    return parse_event(json.dumps(sandbox.payload(name, sandbox.home, **fields)).encode(), {})


def test_a_stop_carries_the_answer(sandbox):
    assert parsed(sandbox, "Stop").answer == "done"
    assert parsed(sandbox, "Stop", last_assistant_message=None).answer == ""


def test_a_plan_is_the_text_of_its_call(sandbox):
    alone = parsed(sandbox, "PostToolUse.ExitPlanMode").call
    edited = parsed(sandbox, "PostToolUse.ExitPlanMode", tool_input={"plan": "a draft"}).call
    ((batched, _),) = parsed(sandbox, "PostToolBatch.ExitPlanMode").calls
    assert {(call.action, call.text) for call in (alone, edited, batched)} == {(Action.PROPOSE, PLAN)}


def test_a_batched_result_may_be_content_blocks(sandbox):
    blocks = [{"type": "text", "text": "Error: one"}, {"type": "image"}, 3, {"type": "text", "text": "two"}]
    calls = [{"tool_name": "Agent", "tool_response": response} for response in (blocks, "Error: one\ntwo")]
    (_, from_blocks), (_, from_string) = parsed(sandbox, "PostToolBatch.two-reads", tool_calls=calls).calls
    assert from_blocks == from_string
    assert from_blocks.failed
