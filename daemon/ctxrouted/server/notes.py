"""The routes behind `ctxroute compress`."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request
from pydantic import Field

from ctxroute.privacy.deny import deny_rules
from ctxroute.repo.project import require_root
from ctxrouted.memory.notes.note import Note
from ctxrouted.memory.notes.notebook import MAX_NOTES, IsHidden, Notebook
from ctxrouted.server.queries import InProject
from ctxrouted.server.state import daemon_of

router = APIRouter(prefix="/notes")


class Listing(InProject):
    limit: int = Field(default=10, ge=1, le=MAX_NOTES)


class NoteSearch(Listing):
    query: str


@router.post("/stats")
def note_stats(body: InProject, request: Request) -> dict[str, Any]:
    notebook = _notebook(request)
    return {**notebook.stats(_root(body)), "problem": notebook.problem}


@router.post("/search")
def search_notes(body: NoteSearch, request: Request) -> dict[str, Any]:
    return _listed(_notebook(request).search(_root(body), body.query, body.limit, _is_hidden(body)))


@router.post("/recent")
def recent_notes(body: Listing, request: Request) -> dict[str, Any]:
    return _listed(_notebook(request).recent(_root(body), body.limit, _is_hidden(body)))


def _notebook(request: Request) -> Notebook:
    return daemon_of(request).memory.notebook


def _root(body: InProject) -> Path:
    return require_root(Path(body.cwd))


def _is_hidden(body: InProject) -> IsHidden:
    return deny_rules(_root(body), body.place.start, body.place.agent_config).covers


def _listed(notes: list[Note]) -> dict[str, Any]:
    return {
        "notes": [
            {"id": note.id, "at": note.at, "command": note.command, "failed": bool(note.failed), "text": note.text}
            for note in notes
        ]
    }
