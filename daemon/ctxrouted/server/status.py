"""How the daemon and its projects are doing."""

import contextlib
import os
import time
from typing import Any

import numpy as np
import psutil
from fastapi import APIRouter, Request

from ctxroute import __version__
from ctxrouted.engine.status import loaded_projects
from ctxrouted.server.state import daemon_of

router = APIRouter()


@router.get("/health")
async def health() -> dict[str, Any]:
    return {"version": __version__, "pid": os.getpid()}


@router.get("/status")
def status(request: Request) -> dict[str, Any]:
    daemon = daemon_of(request)
    return {
        "version": __version__,
        "pid": os.getpid(),
        "uptime_seconds": round(time.monotonic() - daemon.started_at, 1),
        "memory_mb": _memory_mb(),
        "latency_ms": _percentiles(list(daemon.latencies)),
        "model": daemon.engine.models.name,
        "refused_payloads": daemon.refused_payloads,
        "faulty_plugins": {
            name: entry.messages for name, entry in daemon.dispatcher.plugins.installed.items() if entry.messages
        },
        "projects": loaded_projects(daemon.engine),
    }


def _memory_mb() -> int:
    """Of the daemon and its parsing processes."""
    daemon, total = psutil.Process(), 0
    for process in (daemon, *daemon.children()):
        with contextlib.suppress(psutil.Error):
            total += process.memory_info().rss
    return total // 2**20


def _percentiles(seconds: list[float]) -> dict[str, float | None]:
    values = {f"p{q}": round(1000 * float(np.percentile(seconds, q)), 1) if seconds else None for q in (50, 95, 99)}
    return {"prompts": len(seconds), **values}
