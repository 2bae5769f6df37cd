"""Keeping a ledger's sums up to date in the background, for as long as someone asks for them."""

import logging
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from ctxrouted.handlers.guardrails.burnrate.ledger import Ledger

RATE_MINUTES = 10  # long enough that writing a conversation's cache once is not taken for a pace
REST_SECONDS = 1  # between readings, however many hooks ask

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reading:
    recent: tuple[tuple[float, int], ...] = ()  # times and tokens
    window_start: float | None = None  # of the user's budget
    in_window: int = 0

    def rate(self, now: float) -> float:
        """Tokens per minute. It takes the time, because a reading may be hours old."""
        return sum(tokens for at, tokens in self.recent if 0 <= now - at < 60 * RATE_MINUTES) / RATE_MINUTES


class Meter:
    def __init__(self, config: Path) -> None:
        self.reading = Reading()
        self._ledger = Ledger(config)
        self._lock = threading.Lock()
        self._wanted: tuple[float, float | None] | None = None
        self._running = False

    def refresh_soon(self, now: float, window_start: float | None) -> None:
        with self._lock:
            self._wanted = now, window_start
            if not self._running:
                threading.Thread(target=self._run, name="burnrate", daemon=True).start()
                self._running = True

    def refresh(self, now: float, window_start: float | None) -> None:
        recently = now - 60 * RATE_MINUTES
        start = now if window_start is None else window_start
        spent = self._ledger.read(min(recently, start))
        recent = tuple(each for each in spent if each[0] >= recently)
        self.reading = Reading(recent, window_start, sum(tokens for at, tokens in spent if at >= start))

    def _run(self) -> None:
        while wanted := self._take():
            try:
                self.refresh(*wanted)
            except Exception:
                log.exception("burnrate: could not read the transcripts")
            time.sleep(REST_SECONDS)

    def _take(self) -> tuple[float, float | None] | None:
        with self._lock:
            wanted, self._wanted = self._wanted, None
            self._running = wanted is not None
            return wanted
