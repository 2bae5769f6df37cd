"""What the routes share."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from fastapi import Request

from ctxrouted.memory.memory import Memory
from ctxrouted.projects import Projects
from ctxrouted.responder.responder import Responder

LATENCY_SAMPLES = 1000


@dataclass
class Daemon:
    projects: Projects
    responder: Responder
    quit: Callable[[], None]
    started_at: float = field(default_factory=time.monotonic)
    latencies: deque[float] = field(default_factory=lambda: deque(maxlen=LATENCY_SAMPLES))  # of prompts, in seconds

    @property
    def memory(self) -> Memory:
        return self.projects.memory


def daemon_of(request: Request) -> Daemon:
    daemon: Daemon = request.app.state.daemon
    return daemon
