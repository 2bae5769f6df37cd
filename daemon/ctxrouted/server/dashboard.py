"""The routes behind `ctxroute dashboard` and `ctxrouted start --port`: the port, the page, and what it shows."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from pydantic import BaseModel, Field

from ctxroute.agents.events import Place
from ctxroute.config.settings import load_settings
from ctxrouted.engine.project import Project
from ctxrouted.memory import registry
from ctxrouted.reports.history import activity
from ctxrouted.server.port import ADDRESS, THROUGH_PORT
from ctxrouted.server.queries import InProject
from ctxrouted.server.state import Daemon, daemon_of
from ctxrouted.server.status import status

MAX_ROWS = 30  # of turns, and of events
_STATIC = Path(__file__).with_name("static")
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


router = APIRouter()


class Opening(BaseModel):
    port: int = Field(default=0, ge=0, le=65535, description="0 for the open one, else the setting, else a free one")


class Viewing(BaseModel):
    project: str | None = Field(default=None, description="A project's root; by default, where the link was asked for")


def _socket_only(request: Request) -> None:
    if THROUGH_PORT in request.scope:
        raise HTTPException(403, "only through the Unix socket")


@router.post("/port", dependencies=[Depends(_socket_only)])
async def open_port(body: Opening, request: Request) -> dict[str, int]:
    """Also listen on 127.0.0.1. Only through the Unix socket."""
    daemon = daemon_of(request)
    await daemon.listen(body.port or daemon.port.number or load_settings().port, request.app)
    return {"port": daemon.port.number}


@router.post("/dashboard/link", dependencies=[Depends(_socket_only)])
async def dashboard_link(body: InProject, request: Request) -> dict[str, Any]:
    """The page's address and the token, opening a port if need be. Only through the Unix socket."""
    daemon = daemon_of(request)
    await open_port(Opening(), request)
    daemon.viewer, port = body.place, daemon.port
    return {"url": f"http://{ADDRESS}:{port.number}/{port.token}/", "port": port.number, "token": port.token}


@router.get("/", response_class=Response)
def page() -> Response:
    """The dashboard."""
    return static_file("index.html")


@router.get("/static/{name}", response_class=Response)
def static_file(name: str) -> Response:
    """The dashboard's scripts, style and icon."""
    for path in _STATIC.iterdir():
        if path.name == name:
            return Response(path.read_bytes(), media_type=_TYPES.get(path.suffix))
    raise HTTPException(404)


@router.post("/dashboard/state")
def dashboard_state(body: Viewing, request: Request) -> dict[str, Any]:
    """All that the page shows. Looking neither loads a project nor keeps it loaded."""
    daemon = daemon_of(request)
    overall = status(request)
    remembered = map(str, registry.paths(daemon.engine.memory.store))
    roots = list(dict.fromkeys([*(project["root"] for project in overall["projects"]), *remembered]))
    viewer = daemon.viewer or InProject(cwd="/").place
    root = next((Path(root) for root in (body.project, str(viewer.root()), *roots) if root in roots), None)
    burn_rate = daemon.dispatcher.plugins.burn_rate(root)
    return {
        "status": overall,
        "roots": roots,
        "burn": burn_rate and burn_rate.report(),
        "project": root and _project(daemon, root, viewer),
    }


def _project(daemon: Daemon, root: Path, viewer: Place) -> dict[str, Any]:
    asking = _asking(root, viewer)
    return {"root": str(root), "asking": dict(asking), **activity(Project(daemon.engine, root, asking.place), MAX_ROWS)}


def _asking(root: Path, viewer: Place) -> InProject:
    """Where a trial prompt is asked from. The daemon has no shell's environment, and that locates the deny rules."""
    environment = {"CLAUDE_CONFIG_DIR": str(viewer.agent_config), "CLAUDE_PID": viewer.process}
    if viewer.start and viewer.root() == root:
        environment["CLAUDE_PROJECT_DIR"] = str(viewer.start)
    return InProject(cwd=str(viewer.cwd if viewer.root() == root else root), environment=environment)
