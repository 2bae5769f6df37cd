"""The time by which the event in hand must be answered. All that can wait, such as git or a lock, asks what is left."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# A late event still has lessons to record, and nearly every lock is free within this time.
LOCK_GRACE_SECONDS = 0.1

_deadline = ContextVar("deadline", default=float("inf"))


@contextmanager
def until(deadline: float) -> Iterator[None]:
    """Bound all waiting in this thread. The time is by `os.times().elapsed`, which all processes share."""
    token = _deadline.set(deadline)
    try:
        yield
    finally:
        _deadline.reset(token)


def within(seconds: float) -> float:
    """The shorter of `seconds` and the time that is left."""
    return max(min(seconds, _deadline.get() - os.times().elapsed), 0)


def has_passed() -> bool:
    return os.times().elapsed > _deadline.get()


class Lock:
    """A re-entrant lock that raises `TimeoutError` instead of waiting past the deadline."""

    def __init__(self) -> None:
        self._lock = threading.RLock()

    def __enter__(self) -> None:
        if self._lock.acquire(blocking=False):
            return
        if not self._lock.acquire(timeout=max(within(threading.TIMEOUT_MAX), LOCK_GRACE_SECONDS)):
            raise TimeoutError("a lock was held past the deadline")

    def __exit__(self, *_: object) -> None:
        self._lock.release()
