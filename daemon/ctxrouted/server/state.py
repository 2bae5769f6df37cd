"""What the routes share."""

import os
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from fastapi import Request
from starlette.types import ASGIApp

from ctxroute import __version__
from ctxroute.agents.events import Place
from ctxroute.transport import FORWARDED
from ctxrouted.dispatch import Dispatcher
from ctxrouted.engine.engine import Engine
from ctxrouted.server.parts import SharedEvents
from ctxrouted.server.port import Port
from ctxrouted.server.queues import SessionQueues

LATENCY_SAMPLES = 1000


@dataclass
class Daemon:
    engine: Engine
    dispatcher: Dispatcher
    quit: Callable[[], None]
    refused_payloads: int = 0
    started_at: float = field(default_factory=time.monotonic)
    latencies: deque[float] = field(default_factory=lambda: deque(maxlen=LATENCY_SAMPLES))  # of prompts, in seconds
    port: Port = field(default_factory=Port)
    queues: SessionQueues = field(default_factory=SessionQueues)
    shared_events: SharedEvents = field(default_factory=SharedEvents)
    viewer: Place | None = None  # where `ctxroute dashboard` last ran

    async def listen(self, port: int, app: ASGIApp) -> None:
        await self.port.open(port, app, self._public_status)

    def _public_status(self) -> dict[str, Any]:
        """Anyone on the machine may read this, so it holds no names and no free text."""
        return {
            "version": __version__,
            "uptime_seconds": round(time.monotonic() - self.started_at, 1),
            "projects_loaded": len(self.engine.loaded()),
            "indexing": any(not index.is_complete for index, _ in self.engine.loaded()),
        }


def forwarded(request: Request) -> dict[str, str]:
    """The variables of the agent's environment that the hook sends as headers."""
    headers = {name: request.headers.get(f"x-{name.replace('_', '-')}", "") for name in FORWARDED}
    return {name: os.fsdecode(bytes.fromhex(value)) for name, value in headers.items()}


def daemon_of(request: Request) -> Daemon:
    daemon: Daemon = request.app.state.daemon
    return daemon
