"""The routes behind `ctxroute index`, `route`, `search` and `explain`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from ctxroute.agents.claude import hooks as claude
from ctxroute.agents.events import Place
from ctxrouted.engine import asked
from ctxrouted.engine.explain import explain
from ctxrouted.engine.project import Project
from ctxrouted.engine.status import wait_for_index
from ctxrouted.server.state import daemon_of

router = APIRouter()


class InProject(BaseModel):
    cwd: str
    environment: dict[str, str] = Field(default={}, description="CLAUDE_CONFIG_DIR and CLAUDE_PROJECT_DIR, if set")

    @property
    def place(self) -> Place:
        return claude.place_of(Path(self.cwd), self.environment)

    def open(self, request: Request) -> Project:
        return Project.around(daemon_of(request).engine, self.place)


class Indexing(InProject):
    rescan: bool = Field(default=False, description="Compare every file with the disk first")
    seconds: float = Field(default=0, ge=0, le=60, description="How long to wait for the index to be complete")


class Prompt(InProject):
    prompt: str


class Search(Prompt):
    limit: int = Field(default=10, ge=1)


class Question(Prompt):
    file: str | None = Field(default=None, description="A path, relative to the project's root, to give a verdict on")


@router.post("/index")
def index_project(body: Indexing, request: Request) -> dict[str, Any]:
    return wait_for_index(body.open(request), body.seconds, rescan=body.rescan)


@router.post("/route")
def route_prompt(body: Prompt, request: Request) -> dict[str, Any]:
    return {"context": body.open(request).trial(body.prompt).packed.text}


@router.post("/explain")
def explain_prompt(body: Question, request: Request) -> dict[str, Any]:
    return asdict(explain(body.open(request).trial(body.prompt), body.file))


@router.post("/search")
def search(body: Search, request: Request) -> dict[str, Any]:
    results = []
    for match in asked.search(body.open(request), body.prompt, body.limit):
        spans = [{"start": start, "end": end} for start, end in match.spans]
        results.append({"path": match.path, "score": match.score, "spans": spans})
    return {"results": results}
