"""Counting tokens, and what is said about limits, on a clock that the test moves."""

import json
import threading
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from ctxroute.agents.claude import hooks as claude
from ctxroute.agents.claude.status import Limit, parse_status
from ctxroute.config.settings import Settings, user_file
from ctxroute.plugin import Context
from ctxrouted.handlers.guardrails.burnrate import BurnRate
from ctxrouted.handlers.guardrails.burnrate.ledger import Ledger
from ctxrouted.handlers.guardrails.burnrate.limits import budget_start
from ctxrouted.handlers.guardrails.burnrate.meter import Meter
from support.sandbox import PAYLOADS, eventually

# In the past, since a transcript that was last changed before the window is not read.
START = budget_start(Settings(token_budget=1), 1_700_000_000)


def record(name, at=START, **usage):
    message = {"id": name, "usage": {"cache_read_input_tokens": 90_000, **usage}}
    return json.dumps({"timestamp": datetime.fromtimestamp(at, UTC).isoformat(), "message": message}) + "\n"


def append(sandbox, text, name="main.jsonl"):
    path = sandbox.claude / "projects/shop" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.write(text)


def total(ledger, since=START):
    return sum(tokens for _, tokens in ledger.read(since))


class Day:
    def __init__(self, sandbox):
        self.sandbox, self.now = sandbox, START
        self.plugin = BurnRate(lambda: self.now)
        self.stop = claude.parse_event(json.dumps(sandbox.payload("Stop", sandbox.home)).encode(), sandbox.env)

    def minute(self, tokens=0, used=None, resets=300, agent=""):
        self.now += 60
        append(self.sandbox, record(f"msg_{self.now}", self.now, output_tokens=tokens))
        limits = () if used is None else (Limit("5-hour limit", used, START + 60 * resets),)
        self.line = self.plugin.on_status(self.sandbox.claude, limits)
        reply = self.plugin.on_stop(replace(self.stop, agent=agent), Context(None))
        return reply.notice if reply else ""

    def notices(self, minutes):
        return {index: notice for index, given in enumerate(minutes, 1) if (notice := self.minute(**given))}


@pytest.fixture
def day(sandbox, monkeypatch):
    monkeypatch.setattr(Meter, "refresh_soon", Meter.refresh)
    return Day(sandbox)


def test_the_recorded_payloads():
    status = parse_status((PAYLOADS / "statusline.json").read_bytes())
    assert (status.used_percentage, status.tokens, status.window) == (25, 100_362, 1_000_000)
    assert status.limits == (Limit("5-hour limit", 42.3, 1798890690), Limit("7-day limit", 17, 1799283490))
    early = parse_status((PAYLOADS / "statusline.before-first-reply.json").read_bytes())
    assert (early.used_percentage, early.tokens, early.limits) == (None, 0, ())


def test_a_malformed_payload_gives_no_figures():
    assert [parse_status(payload) for payload in (b"", b"[]", b"\xff", b"{}")] == [None] * 4
    odd = b'{"session_id": "a", "rate_limits": {"five_hour": {"used_percentage": NaN, "resets_at": 1}, "seven_day": 3}}'
    assert parse_status(odd).limits == ()


def test_the_recorded_transcript_counts_each_reply_once(sandbox):
    text = (PAYLOADS / "transcript.jsonl").read_text()
    append(sandbox, text)
    assert total(Ledger(sandbox.claude)) == (12 + 300 + 50) * 4  # the fifth is an error's, with no usage


def test_repeats_forks_and_nested_subagents(sandbox):
    append(sandbox, record("a", input_tokens=10, output_tokens=1) + record("a", input_tokens=0, output_tokens=50))
    append(sandbox, record("a", input_tokens=10, output_tokens=1), "fork.jsonl")
    append(sandbox, record("b", cache_creation_input_tokens=200), "main/subagents/agent-1.jsonl")
    append(sandbox, record("c", output_tokens=3000, input_tokens=None), "main/subagents/run/2/agent-2.jsonl")
    append(sandbox, record("old", START - 1, output_tokens=7) + '{"usage"\n' + record("bad", output_tokens="9"))
    ledger = Ledger(sandbox.claude)
    assert total(ledger) == 3260
    assert total(ledger, START - 5) == 3267


def test_a_half_written_line_counts_once_it_is_whole(sandbox):
    ledger, line = Ledger(sandbox.claude), record("a", output_tokens=5)
    append(sandbox, line[:-9])
    assert total(ledger) == 0
    append(sandbox, line[-9:])
    assert total(ledger) == total(ledger) == 5


def test_the_start_of_a_long_transcript_counts(sandbox):
    append(sandbox, record("a", output_tokens=5) + ("x" * 60_000 + "\n") * 80 + record("b", output_tokens=6))
    assert total(Ledger(sandbox.claude)) == 11


def test_reading_is_done_by_a_thread_that_ends(sandbox):
    append(sandbox, record("a", output_tokens=500))
    meter = Meter(sandbox.claude)
    meter.refresh_soon(START, None)
    eventually(lambda: meter.reading.rate(START) == 50)
    eventually(lambda: all(thread.name != "burnrate" for thread in threading.enumerate()))
    assert meter.reading.rate(START + 3600) == 0


def test_with_no_known_limit_there_is_a_rate_and_no_countdown(day):
    assert day.plugin.report() == {"tokens_per_minute": 0, "limits": []}
    assert day.notices([{"tokens": 900_000}] * 20) == {}
    assert day.plugin.report() == {"tokens_per_minute": 900_000, "limits": []}
    assert "left" not in day.line


def test_an_ordinary_hour_raises_no_notice(day):
    assert day.notices({"tokens": 20_000 * (n % 5 == 0), "used": 20 + n // 5 * 2} for n in range(60)) == {}


def test_a_warning_and_then_a_critical_notice_once_in_each_window(day):
    for resets in (300, 600):
        notices = day.notices({"used": 50 + n, "resets": resets} for n in range(1, 48))
        assert list(notices) == [21, 41]
        assert "about 29 min" in notices[21]
        assert ["/model" in notice for notice in notices.values()] == [False, True]
        assert day.line == "5-hour limit 97%, 3 min left"
        assert day.plugin.report()["limits"][0]["minutes_left"] == 3


def test_nothing_is_said_if_the_window_resets_first(day):
    assert day.notices({"used": 50 + n, "resets": 45} for n in range(1, 48)) == {}
    assert day.plugin.report()["limits"] == []


def test_the_old_figures_of_an_idle_conversation_set_no_pace(day):
    assert day.notices([{"used": 20}, {"used": 90}, {"used": 20}, {"used": 99, "resets": -5}, {"used": 90}] * 3) == {}


def test_a_notice_waits_for_the_main_thread(day):
    assert day.notices({"used": 90 + n, "agent": "a1"} for n in range(5)) == {}
    assert "/model" in day.minute(used=95)


def test_a_budget_counts_down_and_starts_afresh(day, sandbox):
    sandbox.write(Path(user_file()).parent, {"config.toml": "token_budget = 60_500"})
    notices = day.notices([{"tokens": 1000}] * 65)
    assert list(notices) == [31, 51]
    assert "token budget" in notices[31]
    day.now = START + 5 * 3600
    assert day.minute(tokens=605) == ""
    assert day.plugin.report()["limits"][0]["used_percentage"] == 1
