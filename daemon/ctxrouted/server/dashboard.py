"""The routes behind `ctxroute dashboard` and `ctxrouted start --port`: the port, the page, and what it shows."""

import time
from collections import Counter, defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from pydantic import BaseModel, Field

from ctxroute.agents.events import Place
from ctxroute.config.settings import load_settings
from ctxroute.privacy.deny import deny_rules
from ctxrouted.handlers.guardrails.burnrate import BurnRate
from ctxrouted.memory import journal
from ctxrouted.memory.activity import Kind
from ctxrouted.memory.project import MAX_PAST_TOUCHES
from ctxrouted.memory.usage import LASTING_HALF_LIFE
from ctxrouted.pack.packer import NEEDS_CODE
from ctxrouted.pack.plan import Tier
from ctxrouted.server.port import ADDRESS, THROUGH_PORT
from ctxrouted.server.queries import InProject
from ctxrouted.server.state import Daemon, daemon_of
from ctxrouted.server.status import status

MAX_TURNS = 30
MAX_EVENTS = 30
MAX_MAPPED_FILES = 300

_STATIC = Path(__file__).with_name("static")
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEAT = {Kind.EDIT: 1.0, Kind.READ: 0.5}  # as the ranker weighs them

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
    daemon, overall = daemon_of(request), status(request)
    remembered = [root for (root,) in daemon.memory.store.run("SELECT project FROM projects ORDER BY at DESC")]
    roots = list(dict.fromkeys([*(project["root"] for project in overall["projects"]), *remembered]))
    viewer = daemon.viewer or InProject(cwd="/").place
    root = next((root for root in (body.project, str(viewer.root()), *roots) if root in roots), None)
    return {
        "status": overall,
        "roots": roots,
        "needs_code_from": NEEDS_CODE,
        "burn": _burn(daemon, Path(root) if root else None),
        "project": _project(daemon, Path(root), viewer) if root else None,
    }


def _burn(daemon: Daemon, root: Path | None) -> dict[str, Any] | None:
    entry = daemon.dispatcher.plugins.find("burnrate")
    return entry.plugin.report() if isinstance(entry.plugin, BurnRate) and not entry.why_off(root) else None


def _project(daemon: Daemon, root: Path, viewer: Place) -> dict[str, Any]:
    turns = journal.turns(daemon.memory.store, root, limit=MAX_TURNS)
    latest = "SELECT at, plugin, kind, message FROM plugin_events WHERE project IN (?, '') ORDER BY rowid DESC LIMIT ?"
    events = daemon.memory.store.run(latest, root, MAX_EVENTS)
    asking = _asking(root, viewer)
    return {
        "root": str(root),
        "asking": dict(asking),
        "turns": [asdict(turn) for turn in turns],
        "events": [dict(zip(("at", "plugin", "kind", "message"), event, strict=True)) for event in events],
        "heat_map": _heat_map(daemon, root, asking.place, turns),
    }


def _asking(root: Path, viewer: Place) -> InProject:
    """Where a trial prompt is asked from. The daemon has no shell's environment, and that locates the deny rules."""
    environment = {"CLAUDE_CONFIG_DIR": str(viewer.agent_config)}
    if viewer.start and viewer.root() == root:
        environment["CLAUDE_PROJECT_DIR"] = str(viewer.start)
    return InProject(cwd=str(viewer.cwd if viewer.root() == root else root), environment=environment)


def _heat_map(daemon: Daemon, root: Path, place: Place, turns: list[journal.Turn]) -> dict[str, Any]:
    indexes = [index for index, _ in daemon.projects.loaded() if index.root == root and index.updated_at]
    paths = [file.path for index in indexes for file in index.builder.snapshot.files if file]
    heat, denied = _heat(daemon, root), deny_rules(root, place.start, place.agent_config)
    sent = Counter(file["path"] for turn in turns for file in turn.files if file["tier"] != Tier.COLD)
    hottest = sorted(paths, key=lambda path: (-heat.get(path, 0), -sent[path], path))[:MAX_MAPPED_FILES]
    return {
        "files": [
            {"path": path, "heat": round(heat.get(path, 0), 2), "sent": sent[path]}
            for path in sorted(hottest)
            if not denied.covers(path)
        ],
        "more": len(paths) - len(hottest),
    }


def _heat(daemon: Daemon, root: Path) -> dict[str, float]:
    heat: defaultdict[str, float] = defaultdict(float)
    touches = "SELECT DISTINCT path, kind, at FROM touches WHERE project = ? ORDER BY at DESC LIMIT ?"
    for path, kind, at in daemon.memory.store.run(touches, root, MAX_PAST_TOUCHES):
        heat[path] += _HEAT.get(kind, 0) * 0.5 ** (max(time.time() - at, 0) / LASTING_HALF_LIFE)
    return heat
