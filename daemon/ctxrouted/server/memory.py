"""The routes behind `ctxroute topics`, `ingest` and `forget`."""

import time
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request

from ctxroute.repo.project import require_root
from ctxrouted.memory.learning import ingest
from ctxrouted.server.queries import InProject
from ctxrouted.server.state import daemon_of

router = APIRouter()


class Ingesting(InProject):
    transcript: str


class Forgetting(InProject):
    everything: bool = False


@router.post("/topics")
def list_topics(body: InProject, request: Request) -> dict[str, Any]:
    memory, now = daemon_of(request).memory, time.time()
    memory.store.require_on_disk()
    project = memory.of(require_root(Path(body.cwd)))
    with project.lock:
        topics = [
            {"words": [*t.words.values()], "files": [*t.files], "confidence": t.confidence_at(now), "last_used": t.at}
            for t in sorted(project.topics.alive(now), key=lambda topic: (-topic.confidence_at(now), -topic.at))
        ]
    return {"topics": topics}


@router.post("/ingest")
def ingest_transcript(body: Ingesting, request: Request) -> dict[str, int]:
    return {"turns": ingest(daemon_of(request).memory, Path(body.transcript), body.place.agent_config, time.time())}


@router.post("/forget")
def forget(body: Forgetting, request: Request) -> dict[str, Any]:
    daemon_of(request).memory.forget(None if body.everything else require_root(Path(body.cwd)))
    return {}
