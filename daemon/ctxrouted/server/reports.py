"""The routes behind `ctxroute report` and `history`."""

import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request
from pydantic import Field

from ctxroute.repo.project import require_root
from ctxrouted.memory import journal
from ctxrouted.memory.memory import DAY
from ctxrouted.reports.report import report
from ctxrouted.server.queries import InProject
from ctxrouted.server.state import daemon_of

MAX_SEARCHED_TURNS = 2000

router = APIRouter()


class Period(InProject):
    days: float = Field(default=7, gt=0)
    everywhere: bool = False


class Recent(InProject):
    last: int = Field(default=10, ge=1)
    file: str | None = None


@router.post("/report")
def summarise(body: Period, request: Request) -> dict[str, Any]:
    root = None if body.everywhere else require_root(Path(body.cwd))
    return report(daemon_of(request).memory.store, root, time.time() - body.days * DAY)


@router.post("/history")
def history(body: Recent, request: Request) -> dict[str, Any]:
    """The latest turns, oldest first, each with how its files' tiers differ from the conversation's turn before."""
    turns, tiers = [], dict[str, dict[str, str]]()
    for turn in reversed(
        journal.turns(daemon_of(request).memory.store, require_root(Path(body.cwd)), limit=MAX_SEARCHED_TURNS)
    ):
        before, now = tiers.get(turn.session, {}), {f["path"]: f["tier"] for f in turn.files if f["tier"] != "cold"}
        tiers[turn.session] = now
        changes = {
            path: [before.get(path, "cold"), now.get(path, "cold")]
            for path in now | before
            if before.get(path) != now.get(path)
        }
        if body.file is None or body.file in now | changes:
            turns.append((turn, changes))
    return {"turns": [asdict(turn) | {"changes": changes} for turn, changes in turns[-body.last :]]}
