"""Each conversation's events wait their turn here, so that one which is stuck holds one thread and no more."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakValueDictionary

from ctxrouted.engine.project import NotReady

MAX_THREADS = 32
LATE_SECONDS = 10  # an event whose hook has given up is still learned from, for this long

T = TypeVar("T")


class SessionQueues:
    def __init__(self) -> None:
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._threads = ThreadPoolExecutor(MAX_THREADS, "event")

    async def run(self, session: str, deadline: float, work: Callable[[], T]) -> T:
        """Do the work in a thread, after the conversation's earlier events. Raises `NotReady` if they never end."""
        turn = self._turns.setdefault(session, asyncio.Lock())
        try:
            async with asyncio.timeout(min(deadline - os.times().elapsed, 3600) + LATE_SECONDS):
                await turn.acquire()
        except TimeoutError:
            raise NotReady("an earlier event of this conversation is stuck") from None
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        finally:
            turn.release()
