"""What the hook does by itself: search and guard when the daemon gave no answer, bring it back, and format."""

import contextlib
import os
import signal
from pathlib import Path

from ctxroute import transport
from ctxroute.agents import adapter_for
from ctxroute.agents.events import Event, PromptSubmitted, Reply, ToolFinished, ToolStarting
from ctxroute.config import switches
from ctxroute.control import launch
from ctxroute.errors import CtxrouteError

LIMIT_SECONDS = 0.95


def respond(agent: str, payload: bytes, status: int, body: bytes) -> bytes:
    """`status` is the daemon's HTTP status, or 0 if there was none."""
    # The search watches the clock itself. This is for a file system that stops answering.
    signal.signal(signal.SIGALRM, lambda *_: os._exit(0))
    signal.setitimer(signal.ITIMER_REAL, LIMIT_SECONDS)
    adapter = adapter_for(agent)
    if adapter is None or (event := adapter.parse_event(payload, os.environ)) is None:
        return b""
    root = event.place.root()
    if switches.why_off(root):
        return b""
    try:
        reply = adapter.format_reply(event, _reply(event, root))
        return body if status == transport.FORMAT_FIRST else reply
    finally:
        # Last, so that the daemon's start does not take the processor from the search.
        if status in (0, transport.OUTDATED):
            with contextlib.suppress(OSError, CtxrouteError):
                launch.revive(root)


def _reply(event: Event, root: Path | None) -> Reply:
    if root and isinstance(event, PromptSubmitted):
        from ctxroute.config.settings import load_settings
        from ctxroute.offline.search import cold_context

        return Reply("" if load_settings().holds_out(event.session) else cold_context(root, event.place, event.prompt))
    if isinstance(event, ToolStarting) and switches.plugin_is_on("guard", root):
        from ctxroute.guard import judge

        return judge(event.call, event.place.cwd, root) or Reply()
    if root and isinstance(event, ToolFinished) and switches.plugin_is_on("format", root):
        from ctxroute.offline.formatting import format_edited

        signal.setitimer(signal.ITIMER_REAL, 0)  # it keeps its own time, and must not be ended in the middle of a write
        format_edited(event, root)
    return Reply()
