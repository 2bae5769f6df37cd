"""A background thread with a bounded queue."""

import logging
import queue
import threading
from collections.abc import Callable

CLOSE_SECONDS = 1

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, name: str, capacity: int) -> None:
        self._capacity = capacity
        self._closed = False
        self._jobs: queue.Queue[Callable[[], None] | None] = queue.Queue()
        # A daemon thread, so that a request that hangs cannot keep the process alive.
        self._thread = threading.Thread(target=self._work, name=name, daemon=True)
        self._thread.start()

    def submit(self, job: Callable[[], None]) -> None:
        """Never waits: when the queue is full, the job is dropped."""
        if not self._closed and self._jobs.qsize() < self._capacity:
            self._jobs.put(job)

    def flush(self) -> None:
        if not self._closed:
            self._jobs.join()

    def close(self) -> None:
        self._closed = True
        self._jobs.put(None)
        self._thread.join(CLOSE_SECONDS)

    def _work(self) -> None:
        while job := self._jobs.get():
            try:
                job()
            except Exception:
                log.exception("a note was lost")
            finally:
                del job  # it holds output that is not redacted
                self._jobs.task_done()
