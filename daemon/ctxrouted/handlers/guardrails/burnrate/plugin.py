"""The callbacks, and what they keep for each of the user's logins."""

import threading
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ctxroute.agents.claude.status import Limit
from ctxroute.agents.events import Event, Reply
from ctxroute.config.settings import load_settings
from ctxroute.plugin import Context, Plugin
from ctxrouted.handlers.guardrails.burnrate import wording
from ctxrouted.handlers.guardrails.burnrate.limits import Forecast, Trend, budget_forecast, budget_start
from ctxrouted.handlers.guardrails.burnrate.meter import Meter

WARNING_MINUTES = 30
CRITICAL_MINUTES = 10
MAX_ACCOUNTS = 8


@dataclass
class _Account:
    """A config folder has its own login, and so its own transcripts and limits."""

    meter: Meter
    trends: dict[str, Trend] = field(default_factory=dict)
    told: dict[str, tuple[float, int]] = field(default_factory=dict)  # by limit: the window's end, and the level

    def measure(self, now: float) -> tuple[float, list[Forecast]]:
        settings, reading = load_settings(), self.meter.reading
        self.meter.refresh_soon(now, budget_start(settings, now))
        forecasts = [*(trend.forecast(now) for trend in self.trends.values()), budget_forecast(settings, reading, now)]
        return reading.rate(now), [forecast for forecast in forecasts if forecast]

    def news(self, forecast: Forecast, now: float) -> str:
        if (left := forecast.minutes_left) is None:
            return ""
        level = (left < WARNING_MINUTES) + (left < CRITICAL_MINUTES)
        window, told = self.told.get(forecast.name, (0, 0))
        if level <= (told if window == forecast.resets_at else 0):
            return ""
        self.told[forecast.name] = forecast.resets_at, level
        return wording.notice(forecast, left < CRITICAL_MINUTES, now)


class BurnRate(Plugin):
    """Measures tokens per minute, and warns before a usage limit or your own budget runs out."""

    def __init__(self, clock: Callable[[], float] = time.time) -> None:
        self._clock = clock
        self._accounts: dict[Path, _Account] = {}  # the latest in use comes last
        self._lock = threading.Lock()

    def on_stop(self, event: Event, context: Context) -> Reply | None:
        with self._lock:
            account, now = self._account(event.place.agent_config), self._clock()
            _, forecasts = account.measure(now)
            if event.agent:  # a notice is given once, so it is kept for the thread that the person reads
                return None
            notices = [notice for forecast in forecasts if (notice := account.news(forecast, now))]
        return Reply(notice="\n".join(notices)) if notices else None

    after_prompt = after_tools = on_stop

    def on_status(self, config: Path, limits: tuple[Limit, ...]) -> str:
        """Takes the limits that a status line was given, and returns our part of that line."""
        with self._lock:
            account, now = self._account(config), self._clock()
            for limit in limits:
                account.trends.setdefault(limit.name, Trend(limit)).observe(limit, now)
            return wording.summary(*account.measure(now))

    def report(self) -> dict[str, Any]:
        """The rate and the known limits of the config folder that was used last."""
        with self._lock:
            account = next(reversed(self._accounts.values()), None)
            rate, forecasts = account.measure(self._clock()) if account else (0, [])
        return {"tokens_per_minute": round(rate), "limits": [asdict(forecast) for forecast in forecasts]}

    def _account(self, config: Path) -> _Account:
        account = self._accounts.pop(config, None) or _Account(Meter(config))
        self._accounts[config] = account
        if len(self._accounts) > MAX_ACCOUNTS:
            del self._accounts[next(iter(self._accounts))]
        return account
