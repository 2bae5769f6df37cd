import json
import time

import pytest

from ctxroute.agents.claude.hooks import place_of
from ctxroute.agents.claude.status import Status
from ctxroute.agents.claude.window import fill
from support.shop import SHOP


def reply(tokens, model="m", **more):
    return (
        json.dumps({"type": "assistant", "message": {"model": model, "usage": {"input_tokens": tokens}}, **more}) + "\n"
    )


@pytest.mark.parametrize(
    ("settings", "environment", "model", "window", "limit"),
    [
        ({}, {}, "m", 1_000_000, 367_000),
        ({}, {}, "m", 200_000, 167_000),
        ({}, {}, "m[1m]", 1_000_000, 967_000),
        ({"autoCompactWindow": 300_000}, {}, "m", 1_000_000, 267_000),
        ({"autoCompactWindow": 300_000}, {"CLAUDE_CODE_AUTO_COMPACT_WINDOW": "150000"}, "m", 1_000_000, 117_000),
        ({"autoCompactEnabled": False}, {}, "m", 1_000_000, 1_000_000),
    ],
)
def test_measured_against_the_point_of_compaction(sandbox, settings, environment, model, window, limit):
    noise = (
        reply(9, isSidechain=True) + reply(0, "<synthetic>") + json.dumps({"x": "y" * 100_000}) + '\n{"type": "assis'
    )
    sandbox.write(sandbox.claude, {"settings.json": json.dumps(settings), "t.jsonl": reply(5) + reply(100_000) + noise})
    assert fill(None, sandbox.claude / "t.jsonl", place_of(sandbox.home, environment), model, window) == 100_000 / limit


def test_status_line_wins_and_reveals_the_window(sandbox):
    place = place_of(sandbox.home, {})
    assert fill(Status(used_percentage=25, tokens=100_312, window=10**6), None, place, "", 0) == 100_312 / 367_000
    assert fill(Status(used_percentage=50, tokens=100_000, window=10**6), None, place, "", 0) == 100_000 / 167_000


def test_size_of_the_transcript_does_not_matter(sandbox):
    with open(sandbox.home / "t.jsonl", "w") as file:
        file.seek(2_000_000_000)
        file.write("\n" + reply(100_000))
    began = time.process_time()
    assert fill(None, sandbox.home / "t.jsonl", place_of(sandbox.home, {}), "", 200_000) == 100_000 / 167_000
    assert time.process_time() - began < 0.05
    (sandbox.home / "t.jsonl").unlink()


def test_one_warning_to_the_person_per_window(sandbox, harness):
    talk = harness.talk(sandbox.repository(SHOP), transcript_path=str(sandbox.home / "t.jsonl"))

    def stop_at(tokens):
        sandbox.write(sandbox.home, {"t.jsonl": reply(tokens)})
        assert talk.event("Stop") == ""
        return "/handoff" in talk.reply.get("systemMessage", "")

    assert [stop_at(tokens) for tokens in (250_000, 260_000, 300_000)] == [False, True, False]
    talk.event("SessionStart.compact")
    assert [stop_at(tokens) for tokens in (30_000, 260_000)] == [False, True]
