"""The routes behind `ctxroute report` and `history`."""

import time
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request
from pydantic import Field

from ctxroute.repo.project import require_root
from ctxrouted.memory.turns import DAY
from ctxrouted.reports.history import history
from ctxrouted.reports.report import report
from ctxrouted.server.queries import InProject
from ctxrouted.server.state import daemon_of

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
    return report(daemon_of(request).engine, body.place, root, time.time() - body.days * DAY)


@router.post("/history")
def list_turns(body: Recent, request: Request) -> dict[str, Any]:
    return {"turns": history(body.open(request), body.last, body.file)}
