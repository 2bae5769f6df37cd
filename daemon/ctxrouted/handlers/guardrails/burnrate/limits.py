"""How long a limit will last: one that the host reports, or the user's own budget."""

import time
from collections import deque
from dataclasses import dataclass

from ctxroute.agents.claude.status import Limit
from ctxroute.config.settings import Settings
from ctxrouted.handlers.guardrails.burnrate.meter import Reading

SLOPE_SECONDS = 15 * 60
MIN_SLOPE_SECONDS = 2 * 60  # over less, two replies in a row would set the pace
SAME_WINDOW_SECONDS = 5 * 60  # reset times this close are one window's
MAX_RISES = 1000  # the percentage moves in tenths at the finest
_FIRST_MONDAY = 4 * 24 * 3600  # after the epoch


@dataclass(frozen=True)
class Forecast:
    name: str
    used_percentage: float
    resets_at: float
    minutes_left: float | None  # None if the pace is not known, or the window resets first


def _forecast(limit: Limit, percent_per_minute: float, now: float) -> Forecast:
    left = max(100 - limit.used_percentage, 0)
    runs_out = left < percent_per_minute * (limit.resets_at - now) / 60
    minutes = 0 if not left else left / percent_per_minute if runs_out else None
    return Forecast(limit.name, limit.used_percentage, limit.resets_at, minutes)


class Trend:
    """One reported limit. An idle conversation repeats an old figure, so only a rise is known to be fresh."""

    def __init__(self, limit: Limit) -> None:
        self._limit = limit
        self._rises: deque[tuple[float, float]] = deque(maxlen=MAX_RISES)

    def observe(self, limit: Limit, now: float) -> None:
        later = limit.resets_at - self._limit.resets_at
        if later > SAME_WINDOW_SECONDS or (later < -SAME_WINDOW_SECONDS and limit.resets_at > now):
            self._limit = limit  # the next window, or another login's
            self._rises.clear()
        elif later >= -SAME_WINDOW_SECONDS and limit.used_percentage > self._limit.used_percentage:
            self._limit = Limit(limit.name, limit.used_percentage, self._limit.resets_at)
            self._rises.append((now, limit.used_percentage))

    def forecast(self, now: float) -> Forecast | None:
        return _forecast(self._limit, self._slope(now), now) if now < self._limit.resets_at else None

    def _slope(self, now: float) -> float:
        # A weekly limit moves so slowly that it may not rise twice in the usual span.
        while len(self._rises) > 2 and now - self._rises[0][0] > SLOPE_SECONDS:
            self._rises.popleft()
        if not self._rises or (seconds := now - self._rises[0][0]) < MIN_SLOPE_SECONDS:
            return 0
        return 60 * (self._limit.used_percentage - self._rises[0][1]) / seconds


def budget_start(settings: Settings, now: float) -> float | None:
    """Windows follow the local clock, so that they outlast the daemon, 24 hours are a day, and 168 a week."""
    if not settings.token_budget:
        return None
    return round(now - (now + time.localtime(now).tm_gmtoff - _FIRST_MONDAY) % (3600 * settings.token_budget_hours))


def budget_forecast(settings: Settings, reading: Reading, now: float) -> Forecast | None:
    if (start := budget_start(settings, now)) is None:
        return None
    used = reading.in_window if reading.window_start == start else 0
    limit = Limit("token budget", 100 * used / settings.token_budget, start + 3600 * settings.token_budget_hours)
    return _forecast(limit, 100 * reading.rate(now) / settings.token_budget, now)
