"""How each loaded project is doing."""

import time
from dataclasses import asdict
from typing import Any

from ctxroute.config import switches
from ctxroute.config.keywords import load_keywords
from ctxroute.config.settings import load_settings
from ctxroute.errors import CtxrouteError
from ctxroute.repo.sources import MAX_BYTES
from ctxrouted.engine.engine import Engine
from ctxrouted.engine.project import Project
from ctxrouted.index.builder import Progress
from ctxrouted.index.live import LiveIndex
from ctxrouted.index.model import ModelSource


def wait_for_index(project: Project, seconds: float, *, rescan: bool = False) -> dict[str, Any]:
    """The project's status, once it is indexed or the time is up. Raises `CtxrouteError` if it cannot be indexed."""
    index = project.load()
    if rescan:
        index.rescan()
    if index.wait_until_complete(seconds):
        project.engine.models.wait(seconds)
    if index.failure and index.is_current:
        raise CtxrouteError(f"cannot index {index.root}: {index.failure}")
    return _project_status(index, project.engine)


def loaded_projects(engine: Engine) -> list[dict[str, Any]]:
    """The status of each, the most recently used first."""
    return [
        _project_status(index, engine) | {"idle_seconds": round(time.time() - used_at)}
        for index, used_at in engine.loaded()
    ]


def _project_status(index: LiveIndex, engine: Engine) -> dict[str, Any]:
    files = [file for file in index.builder.snapshot.files if file] if index.updated_at else []
    switched_off = {
        "routing": switches.why_off(index.root),
        "index": index.failure,
        "watching": index.watcher.problem,
        "vectors": None if engine.models.model else engine.models.problem,
        "learning": engine.memory.store.problem,
        "summaries": engine.memory.notebook.problem,
        "cache": engine.loader.cache.problem,
    } | index.missing
    return {
        "root": str(index.root),
        "state": _state(index),
        "progress": _progress(index, engine.models),
        "files": len(files),
        "spans": sum(len(file.document.spans) for file in files),
        "skipped_files": max(len(index.builder.listed) - len(files), 0),
        "files_too_large": sum(size > MAX_BYTES for _, size, *_ in filter(None, list(index.builder.listed.values()))),
        "illegible_files": sum(not file.is_legible for file in files),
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
