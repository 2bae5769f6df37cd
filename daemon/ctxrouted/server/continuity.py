"""The route behind `ctxroute handoff`."""

from fastapi import APIRouter, Request

from ctxrouted.handlers.continuity import handoff
from ctxrouted.server.queries import InProject

router = APIRouter()


class HandingOff(InProject):
    session: str | None = None
    note: str = ""


@router.post("/handoff")
def hand_off(body: HandingOff, request: Request) -> dict[str, str]:
    return {"handoff": handoff.save_latest(body.open(request), body.session, body.note)}
