"""The route behind `ctxroute handoff`."""

from fastapi import APIRouter, Request

from ctxroute.agents.events import Event
from ctxroute.repo.project import require_root
from ctxrouted.engine.context import EventContext
from ctxrouted.handlers.continuity import handoff
from ctxrouted.memory.task_state import latest_session
from ctxrouted.server.queries import InProject
from ctxrouted.server.state import Daemon, daemon_of

router = APIRouter()


class HandingOff(InProject):
    session: str | None = None
    note: str = ""

    def save(self, daemon: Daemon) -> str:
        root = require_root(self.place.cwd)
        name = self.session or latest_session(daemon.memory.store, root) or ""
        event = Event(name="", place=self.place, session=name)
        return handoff.save(EventContext(daemon.projects, daemon.dispatcher.sessions.of(name), event, root), self.note)


@router.post("/handoff")
def hand_off(body: HandingOff, request: Request) -> dict[str, str]:
    return {"handoff": body.save(daemon_of(request))}
