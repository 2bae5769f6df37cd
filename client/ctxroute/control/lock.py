"""The lock that makes one daemon per user. Only while it is held does the process id in it mean anything."""

import contextlib
import fcntl
import os
import signal
import time
from typing import BinaryIO

from ctxroute.control import launch
from ctxroute.errors import CtxrouteError

QUIT_SECONDS = 3


def acquire() -> BinaryIO | None:
    """The locked file, to be kept open for as long as the daemon runs. None if another process holds it."""
    file = _open()
    if not _try_lock(file, fcntl.LOCK_EX):
        file.close()
        return None
    file.truncate(0)
    file.write(b"%d\n" % os.getpid())
    return file


def holder() -> int | None:
    """The daemon's process id."""
    with _open() as file:
        # The holder writes its id just after locking. Until then the file may name a stranger, so look twice.
        for _ in range(2):
            if _try_lock(file, fcntl.LOCK_SH):
                return None
            time.sleep(0.01)
        file.seek(0)
        return int(file.read() or 0) or None


def end(pid: int) -> None:
    """Return once that holder is gone, asking first and then not asking."""
    for number in (signal.SIGTERM, signal.SIGKILL):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)
        deadline = time.monotonic() + QUIT_SECONDS
        while time.monotonic() < deadline:
            if holder() != pid:
                return
    raise CtxrouteError(f"the daemon (process {pid}) does not end")


def _open() -> BinaryIO:
    return open(launch.runtime_folder() / "daemon.lock", "a+b", buffering=0)


def _try_lock(file: BinaryIO, kind: int) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
