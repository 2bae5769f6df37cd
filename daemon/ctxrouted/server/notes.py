"""The routes behind `ctxroute compress`."""

from typing import Any

from fastapi import APIRouter, Request
from pydantic import Field

from ctxrouted.memory.notes.note import Note
from ctxrouted.memory.notes.notebook import MAX_NOTES
from ctxrouted.server.queries import InProject

router = APIRouter(prefix="/notes")


class Listing(InProject):
    limit: int = Field(default=10, ge=1, le=MAX_NOTES)


class NoteSearch(Listing):
    query: str


@router.post("/stats")
def note_stats(body: InProject, request: Request) -> dict[str, Any]:
    project = body.open(request)
    return {**project.notebook.stats(project.root), "problem": project.notebook.problem}


@router.post("/search")
def search_notes(body: NoteSearch, request: Request) -> dict[str, Any]:
    project = body.open(request)
    return _listed(project.notebook.search(project.visibility, body.query, body.limit))


@router.post("/recent")
def recent_notes(body: Listing, request: Request) -> dict[str, Any]:
    project = body.open(request)
    return _listed(project.notebook.recent(project.visibility, body.limit))


def _listed(notes: list[Note]) -> dict[str, Any]:
    return {
        "notes": [
            {"id": note.id, "at": note.at, "command": note.command, "failed": bool(note.failed), "text": note.text}
            for note in notes
        ]
    }
