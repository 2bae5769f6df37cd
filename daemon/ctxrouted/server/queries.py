"""The routes behind `ctxroute index`, `route`, `search` and `explain`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from ctxroute.agents.claude import hooks as claude
from ctxroute.agents.events import Place
from ctxroute.errors import CtxrouteError
from ctxroute.repo.project import require_root
from ctxroute.text.query import parse_query
from ctxrouted.engine import routing
from ctxrouted.engine.explain import explain
from ctxrouted.engine.view import View
from ctxrouted.index.live import LiveIndex
from ctxrouted.server.state import daemon_of
from ctxrouted.server.status import project_status

SPANS_PER_RESULT = 3

router = APIRouter()


class InProject(BaseModel):
    cwd: str
    environment: dict[str, str] = Field(default={}, description="CLAUDE_CONFIG_DIR and CLAUDE_PROJECT_DIR, if set")

    @property
    def place(self) -> Place:
        return claude.place_of(Path(self.cwd), self.environment)

    def index(self, request: Request) -> LiveIndex:
        return daemon_of(request).projects.open(require_root(Path(self.cwd)))

    def view(self, request: Request) -> View:
        snapshot = routing.current(self.index(request))
        return View(snapshot, routing.denied_in(snapshot, self.place))


class Indexing(InProject):
    rescan: bool = Field(default=False, description="Compare every file with the disk first")
    seconds: float = Field(default=0, ge=0, le=60, description="How long to wait for the index to be complete")


class Prompt(InProject):
    prompt: str

    def routed(self, request: Request) -> routing.Routed:
        """As for a new conversation."""
        index = self.index(request)
        memory = daemon_of(request).memory.of(index.root)
        return routing.route(index, routing.Request(parse_query(self.prompt), self.place, memory))


class Search(Prompt):
    limit: int = Field(default=10, ge=1)


class Question(Prompt):
    file: str | None = Field(default=None, description="A path, relative to the project's root, to give a verdict on")


@router.post("/index")
def index_project(body: Indexing, request: Request) -> dict[str, Any]:
    index, projects = body.index(request), daemon_of(request).projects
    if body.rescan:
        index.rescan()
    if index.wait_until_complete(body.seconds):
        projects.models.wait(body.seconds)
    if index.failure and index.is_current:
        raise CtxrouteError(f"cannot index {index.root}: {index.failure}")
    return project_status(index, projects)


@router.post("/route")
def route_prompt(body: Prompt, request: Request) -> dict[str, Any]:
    routed = body.routed(request)
    return {"context": routed.packed.text}


@router.post("/explain")
def explain_prompt(body: Question, request: Request) -> dict[str, Any]:
    return asdict(explain(body.routed(request), body.place, body.file))


@router.post("/search")
def search(body: Search, request: Request) -> dict[str, Any]:
    ranking = body.routed(request).ranking
    results = []
    for ranked in ranking.files[: body.limit]:
        spans = [{"start": span.start, "end": span.end} for span in ranking.spans if span.file is ranked.file]
        results.append(
            {"path": ranked.file.path, "score": round(ranked.probability, 6), "spans": spans[:SPANS_PER_RESULT]}
        )
    return {"results": results}
