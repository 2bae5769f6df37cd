"""How the daemon and its projects are doing."""

import contextlib
import os
import time
from dataclasses import asdict
from typing import Any

import numpy as np
import psutil
from fastapi import APIRouter, Request

from ctxroute import __version__
from ctxroute.config import switches
from ctxroute.config.keywords import load_keywords
from ctxroute.config.settings import load_settings
from ctxroute.repo.sources import MAX_BYTES
from ctxrouted.engine.projects import Projects
from ctxrouted.index.builder import Progress
from ctxrouted.index.live import LiveIndex
from ctxrouted.index.model import ModelSource
from ctxrouted.server.state import daemon_of

router = APIRouter()


@router.get("/health")
async def health() -> dict[str, Any]:
    return {"version": __version__, "pid": os.getpid()}


@router.get("/status")
def status(request: Request) -> dict[str, Any]:
    daemon = daemon_of(request)
    projects = daemon.projects
    return {
        "version": __version__,
        "pid": os.getpid(),
        "uptime_seconds": round(time.monotonic() - daemon.started_at, 1),
        "memory_mb": _memory_mb(),
        "latency_ms": _percentiles(list(daemon.latencies)),
        "model": projects.models.name,
        "refused_payloads": daemon.refused_payloads,
        "faulty_plugins": {
            name: entry.faults for name, entry in daemon.dispatcher.plugins.installed.items() if entry.faults
        },
        "projects": [
            project_status(index, projects) | {"idle_seconds": round(time.time() - used_at)}
            for index, used_at in projects.loaded()
        ],
    }


def project_status(index: LiveIndex, projects: Projects) -> dict[str, Any]:
    files = [file for file in index.builder.snapshot.files if file] if index.updated_at else []
    switched_off = {
        "routing": switches.why_off(index.root),
        "index": index.failure,
        "watching": index.watcher.problem,
        "vectors": None if projects.models.model else projects.models.problem,
        "learning": projects.memory.store.problem,
        "summaries": projects.memory.notebook.problem,
        "cache": projects.loader.cache.problem,
    }
    return {
        "root": str(index.root),
        "state": _state(index),
        "progress": _progress(index, projects.models),
        "files": len(files),
        "spans": sum(len(file.document.spans) for file in files),
        "skipped_files": max(len(index.builder.listed) - len(files), 0),
        "files_too_large": sum(size > MAX_BYTES for _, size, *_ in filter(None, list(index.builder.listed.values()))),
        "parsed_files": index.builder.parsed,
        "seconds_since_update": round(time.time() - index.updated_at, 1) if index.updated_at else None,
        "off": {part: reason for part, reason in switched_off.items() if reason},
        "problems": load_settings(index.root).problems + load_keywords(index.root).problems,
    }


def _progress(index: LiveIndex, models: ModelSource) -> dict[str, Any] | None:
    """None once nothing is left to do."""
    stage = models.stage  # read first: a model that has just loaded gives the index more work
    if not index.is_complete:
        return asdict(index.builder.progress)
    return asdict(Progress(stage)) if stage else None


def _state(index: LiveIndex) -> str:
    if index.failure:
        return "failed"
    if index.updated_at is None:
        return "building"
    return "current" if index.is_current else "updating"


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
