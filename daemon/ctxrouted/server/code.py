"""The routes behind `ctxroute map`, `outline` and `graph`."""

from typing import Any, Literal

from fastapi import APIRouter, Request
from pydantic import Field

from ctxrouted.engine import symbols
from ctxrouted.engine.references import Label, references
from ctxrouted.engine.repo_map import repo_map
from ctxrouted.server.queries import InProject

router = APIRouter()


class Mapping(InProject):
    tokens: int = Field(default=1000, ge=20, le=100_000)
    query: str = ""


class OfFile(InProject):
    path: str = Field(description="Relative to the project's root")


class OfSymbol(InProject):
    symbol: str
    limit: int = Field(default=2000, ge=1, le=100_000, description="How many lines come with their text")


class OfGraph(InProject):
    question: Literal["stats", "rank", "deps", "path", "cycles", "export"]
    paths: list[str] = Field(default=[])
    limit: int = Field(default=20, ge=1)


@router.post("/map")
def map_project(body: Mapping, request: Request) -> dict[str, str]:
    return {"map": repo_map(body.open(request).view(), body.tokens, body.query)}


@router.post("/outline")
def outline(body: OfFile, request: Request) -> dict[str, str]:
    return {"outline": symbols.outline(body.open(request).view(), body.path)}


@router.post("/references")
def list_references(body: OfSymbol, request: Request) -> dict[str, Any]:
    found = references(body.open(request).view(), body.symbol)
    listed = [
        {
            "path": place.path,
            "line": place.line,
            "kind": "definition" if place.label == Label.DEFINITION else "use",
            "label": place.label,
            "text": place.text(found.name) if position < body.limit else "",
        }
        for position, place in enumerate(found.places)
    ]
    return {"references": listed, "summary": found.summary, "is_complete": not found.caveats}


@router.post("/graph")
def graph(body: OfGraph, request: Request) -> dict[str, Any]:
    from ctxrouted.engine.dependencies import answer

    return answer(body.open(request).view(), body.question, body.paths, body.limit)
