"""Becoming the user's one daemon. The heavy imports wait until the lock is won."""

import contextlib
import os
import time
from typing import BinaryIO

from ctxroute.agents.events import Place
from ctxroute.config import switches
from ctxroute.control import daemon, lock
from ctxroute.errors import CtxrouteError
from ctxrouted.server import logs
from ctxrouted.tuning import tune

HUNG_SECONDS = 10  # a holder of the lock that stays silent this long is replaced


def run(first: Place | None, foreground: bool, port: int = 0) -> bool:
    """Serve until stopped, and load the project at `first` at once. False if another daemon is there already."""
    os.umask(0o077)
    held = _take_over()
    if held is None:
        return False
    with held:
        if switches.stopped().is_set():  # since this process was launched
            return True
        logs.set_up(foreground)
        tune()
        from ctxrouted.engine.engine import Engine

        engine = Engine()
        if first:
            with contextlib.suppress(CtxrouteError, OSError):  # it was switched off or removed meanwhile
                engine.open(first.cwd, first)
        from ctxrouted.server.serve import serve

        serve(engine, port)
    return True


def _take_over() -> BinaryIO | None:
    silent, since = None, time.monotonic()
    while not (held := lock.acquire()):
        if daemon.is_answering() or switches.stopped().is_set():
            return None
        if (holder := lock.holder()) != silent:
            silent, since = holder, time.monotonic()
        elif silent and time.monotonic() - since > HUNG_SECONDS:
            lock.end(silent)
    return held
