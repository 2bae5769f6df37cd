"""The route that the status line's client posts to."""

import asyncio
import os
from pathlib import Path

from fastapi import APIRouter, Request, Response

from ctxroute.agents.claude.hooks import place_of
from ctxroute.agents.claude.status import Status, parse_status
from ctxroute.agents.events import Place
from ctxroute.config import switches
from ctxroute.privacy.visibility import Visibility
from ctxrouted.server.state import Daemon, daemon_of, forwarded

NAMED_FILES = 2
MAX_NAME_CHARS = 30

router = APIRouter()


@router.post("/statusline/claude")
async def claude_status_line(request: Request) -> Response:
    """Takes the status line's payload as Claude Code sends it, and answers with the line to show."""
    if (status := parse_status(await request.body())) is None:
        return Response()
    place = place_of(Path(status.cwd), forwarded(request))
    return Response(await asyncio.to_thread(_line, daemon_of(request), status, place), media_type="text/plain")


def _line(daemon: Daemon, status: Status, place: Place) -> str:
    session = daemon.engine.sessions.of(status.session)
    root = session.root or (place.root() if place.cwd.is_absolute() and os.path.isdir(place.cwd) else None)
    if switches.why_off(root):
        return ""
    session.status = status
    visibility = root and Visibility(root, place)
    parts = ["ctxroute", _routed([path for path in session.routed if visibility and not visibility.hides(path)])]
    if status.used_percentage is not None:
        parts.append(f"context {status.used_percentage}%")
    if burn_rate := daemon.dispatcher.plugins.burn_rate(root):
        parts.append(burn_rate.on_status(place.agent_config, status.limits))
    return " · ".join(filter(None, parts)) + "\n"


def _routed(paths: list[str]) -> str:
    names = ", ".join(os.path.basename(path)[:MAX_NAME_CHARS] for path in paths[:NAMED_FILES])
    more = f" +{len(paths) - NAMED_FILES}" if len(paths) > NAMED_FILES else ""
    # A repository chooses these names, and the terminal obeys escape sequences.
    return "".join(char if char.isprintable() else "?" for char in names) + more
