"""What the routes share."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from fastapi import Request

from ctxrouted.events import Responder
from ctxrouted.projects import Projects

LATENCY_SAMPLES = 1000


@dataclass
class Daemon:
    projects: Projects
    responder: Responder
    quit: Callable[[], None]
    started_at: float = field(default_factory=time.monotonic)
    latencies: deque[float] = field(default_factory=lambda: deque(maxlen=LATENCY_SAMPLES))  # of prompts, in seconds


def daemon_of(request: Request) -> Daemon:
    daemon: Daemon = request.app.state.daemon
    return daemon
