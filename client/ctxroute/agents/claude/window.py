"""How full Claude Code's context is, measured against the point at which it really compacts."""

import json
from pathlib import Path

from ctxroute.agents.claude.status import USAGE, Status
from ctxroute.agents.claude.transcript import Tail
from ctxroute.agents.events import Place
from ctxroute.agents.fields import field, number, text
from ctxroute.repo.sources import read_text

# Observed on Claude Code 2.1.358: a model with a million tokens works in 400,000, and compacts 33,000 before the end.
AUTO_WINDOW = 400_000
RESERVE = 33_000
TAIL_BYTES = (64_000, 1_000_000, 8_000_000)  # tried in turn, since single lines can be very long
MIN_TELLING_PERCENTAGE = 20  # a smaller whole number is too rough to work the window out from


def fill(status: Status | None, transcript: Path | None, place: Place, model: str, window: int) -> float | None:
    """From 0 to about 1. `model` and `window` are as the events last gave them, if they did."""
    tokens = context_tokens(status, transcript)
    window = window or (status.window if status else 0) or AUTO_WINDOW
    working, compacts = _working_window(place, model, window)
    if status and status.tokens and (percentage := status.used_percentage or 0) >= MIN_TELLING_PERCENTAGE:
        # The status line's percentage reveals a window that was set in a way that we cannot see.
        working = working if abs(100 * tokens / working - percentage) <= 1.5 else round(100 * tokens / percentage)
    return tokens / max(working - RESERVE * compacts, 1) if tokens else None


def context_tokens(status: Status | None, transcript: Path | None) -> int:
    return (status.tokens if status else 0) or (_tokens_at_tail(transcript) if transcript else 0)


def _working_window(place: Place, model: str, window: int) -> tuple[int, bool]:
    """And whether the host compacts at all."""
    project = (place.start or place.cwd) / ".claude"
    layers = [
        _settings(path)
        for path in (project / "settings.local.json", project / "settings.json", place.agent_config / "settings.json")
    ]
    if next((on for layer in layers if (on := field(layer, "autoCompactEnabled")) is not None), True) is False:
        return window, False
    chosen = (number(layer, "autoCompactWindow") or number(layer, "autoCompactWindow", model) for layer in layers)
    default = window if "[1m]" in model else AUTO_WINDOW
    return min(window, place.compact_window or next(filter(None, chosen), default)), True


def _settings(path: Path) -> object:
    try:
        return json.loads(read_text(path) or "{}")
    except (ValueError, RecursionError):
        return None


def _tokens_at_tail(transcript: Path) -> int:
    for size in TAIL_BYTES:
        for line in reversed(Tail(transcript, size).new_lines()):
            if (b'"usage"' in line or b'"compact_boundary"' in line) and (tokens := _tokens_in(line)) is not None:
                return tokens
    return 0


def _tokens_in(line: bytes) -> int | None:
    """None unless this is a real reply of the main thread, or a compaction."""
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if text(record, "subtype") == "compact_boundary":
        return number(record, "compactMetadata", "postTokens")
    if (
        text(record, "type") != "assistant"
        or field(record, "isSidechain")
        or text(record, "message", "model") == "<synthetic>"
    ):
        return None
    return sum(number(record, "message", "usage", kind) for kind in USAGE) or None
