"""An event with several hooks is answered once: the first hook to arrive starts the work, and each takes its part."""

import asyncio
import hashlib
import re
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Self

from fastapi import Response

from ctxroute.errors import CtxrouteError

KEEP_SECONDS = 5  # the hooks' timeout: by then the host has ended any that has not arrived
MAX_OPEN_EVENTS = 256  # eight for each thread that answers events


@dataclass(frozen=True)
class Part:
    """Which of an event's hooks is asking, counted from 1."""

    number: int
    total: int

    @classmethod
    def parse(cls, label: str) -> Self:
        """The part that a label such as "2/3" names."""
        found = re.fullmatch("([1-9])/([1-9])", label)
        if not found or found[1] > found[2]:
            raise CtxrouteError("part must be like 2/3, for the second of three hooks")
        return cls(int(found[1]), int(found[2]))


@dataclass(frozen=True)
class _OpenEvent:
    responses: asyncio.Future[list[Response]]
    awaited: set[int]  # the numbers of the hooks that have not arrived
    expires_at: float  # by `time.monotonic()`


class SharedEvents:
    """The events that some hooks have yet to ask about. Only the event loop uses this, so it needs no lock."""

    def __init__(self) -> None:
        self._open: dict[tuple[bytes, int], _OpenEvent] = {}  # the oldest first

    async def fetch(self, payload: bytes, part: Part, answer: Callable[[], Awaitable[list[Response]]]) -> Response:
        """This hook's response. `answer` gives one for each hook and runs once; what it raises, all of them get."""
        self._drop_old()
        if part.total == 1:
            return (await answer())[0]
        key = (hashlib.sha256(payload).digest(), part.total)
        event = self._open.get(key)
        # The host gives an event no id. A hook that asks a second time is asking about a new one.
        if event is None or part.number not in event.awaited:
            self._open.pop(key, None)
            numbers = set(range(1, part.total + 1))
            event = _OpenEvent(asyncio.ensure_future(answer()), numbers, time.monotonic() + KEEP_SECONDS)
            self._open[key] = event
        event.awaited.remove(part.number)
        if not event.awaited:
            del self._open[key]
        responses = await asyncio.shield(event.responses)
        return responses[part.number - 1]

    def _drop_old(self) -> None:
        """Forget the events whose time is up, and the oldest of too many."""
        now = time.monotonic()
        for key, event in list(self._open.items()):
            if event.expires_at > now and len(self._open) <= MAX_OPEN_EVENTS:
                return
            del self._open[key]
