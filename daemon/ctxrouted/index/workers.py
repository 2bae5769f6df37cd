"""The daemon's side of the parsing processes."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from multiprocessing import Pipe

import msgspec

from ctxroute import deadline
from ctxroute.errors import CtxrouteError

COMMAND = (sys.executable, "-P", "-m", "ctxrouted.index.worker")
REPLY_SECONDS = 60  # a worker limits its own processor time; this is for one that is stopped or asleep

Job = tuple[bytes, str]  # a file's content and language

log = logging.getLogger(__name__)


class Workers:
    """Starts a process for each thread that asks at the same time, and keeps them until told to let go."""

    def __init__(self, command: Sequence[str] = COMMAND) -> None:
        self._command = command
        self._idle: list[_Worker] = []
        self._lock = threading.Lock()

    def parse(self, jobs: list[Job]) -> list[bytes]:
        """An encoded document for each job. A file that kills two workers is indexed as plain text."""
        results: list[bytes] = []
        failed_at = -1
        while len(results) < len(jobs):
            results += self._attempt(jobs[len(results) :])
            if len(results) < len(jobs) and not deadline.within(1):
                raise TimeoutError("parsing took past the deadline")
            if len(results) == failed_at:
                data, language = jobs[failed_at]
                log.warning(
                    "parsing a %s file of %d bytes hung or crashed; taking it as plain text", language, len(data)
                )
                results += self._attempt([(data, "")])
                if len(results) == failed_at:
                    raise CtxrouteError("the parsing processes keep dying; see `ctxrouted logs`")
            else:
                failed_at = len(results)
        return results

    def keep(self, count: int) -> None:
        """End or start idle workers until there are `count`."""
        with self._lock:
            surplus, self._idle = self._idle[count:], self._idle[:count]
            self._idle += [_Worker(self._command) for _ in range(count - len(self._idle))]
        for worker in surplus:
            worker.close()

    def _attempt(self, jobs: list[Job]) -> list[bytes]:
        with self._lock:
            worker = self._idle.pop() if self._idle else _Worker(self._command)
        results = worker.parse(jobs)
        if len(results) < len(jobs):
            worker.close()
        else:
            with self._lock:
                self._idle.append(worker)
        return results


class _Worker:
    def __init__(self, command: Sequence[str]) -> None:
        self._connection, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(command, stdin=theirs.fileno(), env=os.environ | {"OMP_NUM_THREADS": "1"})
        self._ready = False

    def parse(self, jobs: list[Job]) -> list[bytes]:
        """The results up to the first job that the process did not survive."""
        results: list[bytes] = []
        try:
            self._ready = self._ready or bool(self._receive())
            self._connection.send_bytes(msgspec.msgpack.encode(jobs))
            while len(results) < len(jobs):
                results.append(self._receive())
        except (EOFError, OSError):
            pass
        return results

    def close(self) -> None:
        self._connection.close()
        self._process.kill()
        self._process.wait()

    def _receive(self) -> bytes:
        if not self._connection.poll(deadline.within(REPLY_SECONDS)):
            raise TimeoutError
        return self._connection.recv_bytes()
