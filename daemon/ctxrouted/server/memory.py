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
    return {"topics": body.open(request).topics()}


@router.post("/ingest")
def ingest_transcript(body: Ingesting, request: Request) -> dict[str, int]:
    return {
        "turns": ingest(daemon_of(request).engine.memory, Path(body.transcript), body.place.agent_config, time.time())
    }


@router.post("/forget")
def forget(body: Forgetting, request: Request) -> dict[str, Any]:
    daemon_of(request).engine.forget(None if body.everything else require_root(Path(body.cwd)))
    return {}
