"""How full Claude Code's context is, measured against the point at which it really compacts."""

from pathlib import Path

from ctxroute.agents.claude.settings import read_settings, settings_files
from ctxroute.agents.claude.status import Status
from ctxroute.agents.claude.usage import tokens_in_context
from ctxroute.agents.events import Place
from ctxroute.agents.fields import field, number

# Observed on Claude Code 2.1.358: a model with a million tokens works in 400,000, and compacts 33,000 before the end.
AUTO_WINDOW = 400_000
RESERVE = 33_000
MIN_TELLING_PERCENTAGE = 20  # a smaller whole number is too rough to work the window out from


def fill(status: Status | None, transcript: Path | None, place: Place, model: str, window: int) -> float | None:
    """From 0 to about 1. `model` and `window` are as the events last gave them, if they did."""
    tokens = context_tokens(status, transcript)
    if not tokens:
        return None
    window = window or (status.window if status else 0) or AUTO_WINDOW
    working, compacts = _working_window(place, model, window)
    if status and status.tokens and (percentage := status.used_percentage or 0) >= MIN_TELLING_PERCENTAGE:
        # The status line's percentage reveals a window that was set in a way that we cannot see.
        working = working if abs(100 * tokens / working - percentage) <= 1.5 else round(100 * tokens / percentage)
    return tokens / max(working - RESERVE * compacts, 1)


def context_tokens(status: Status | None, transcript: Path | None) -> int:
    return (status.tokens if status else 0) or (tokens_in_context(transcript) if transcript else 0)


def _working_window(place: Place, model: str, window: int) -> tuple[int, bool]:
    """And whether the host compacts at all."""
    start = place.start or place.cwd
    layers = [read_settings(file.path) for file in settings_files(start, start, place.agent_config)]
    if next((on for layer in layers if (on := field(layer, "autoCompactEnabled")) is not None), True) is False:
        return window, False
    chosen = (number(layer, "autoCompactWindow") or number(layer, "autoCompactWindow", model) for layer in layers)
    default = window if "[1m]" in model else AUTO_WINDOW
    return min(window, place.compact_window or next(filter(None, chosen), default)), True
