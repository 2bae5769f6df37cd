"""The hook's way out when the daemon gave no answer: bring it back, and search without it."""

import contextlib
import os
import signal

from ctxroute import launch, switches, transport
from ctxroute.agents import claude
from ctxroute.agents.events import PromptSubmitted, Reply
from ctxroute.errors import CtxrouteError

LIMIT_SECONDS = 0.95


def respond(payload: bytes, status: int) -> bytes:
    """`status` is the daemon's HTTP status, or 0 if there was none."""
    # The search watches the clock itself. This is for a file system that stops answering.
    signal.signal(signal.SIGALRM, lambda *_: os._exit(0))
    signal.setitimer(signal.ITIMER_REAL, LIMIT_SECONDS)
    event = claude.parse_event(payload, os.environ)
    if event is None:
        return b""
    root = event.place.root()
    if switches.why_off(root):
        return b""
    try:
        if root and isinstance(event, PromptSubmitted):
            from ctxroute.offline.search import cold_context

            return claude.format_reply(event, Reply(cold_context(root, event.place, event.prompt)))
        return b""
    finally:
        # Last, so that the daemon's start does not take the processor from the search.
        if status in (0, transport.OUTDATED):
            with contextlib.suppress(OSError, CtxrouteError):
                launch.revive(root)
