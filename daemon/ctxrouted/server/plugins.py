"""The routes behind `ctxroute plugins` and `ctxroute docs stale`."""

from concurrent.futures import wait
from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, Request

from ctxroute.config import switches
from ctxroute.repo.project import require_root
from ctxrouted.handlers.guardrails.docfresh.dead import dead_references
from ctxrouted.server.queries import InProject
from ctxrouted.server.state import daemon_of

DISCOVERY_SECONDS = 5
RECENT_EVENTS = 10

router = APIRouter()


class Switching(InProject):
    name: str
    on: bool
    project: bool = False


@router.post("/plugins")
def list_plugins(body: InProject, request: Request) -> dict[str, Any]:
    daemon, root = daemon_of(request), body.place.root()
    host, run = daemon.dispatcher.plugins, daemon.memory.store.run
    wait([host.discover()], DISCOVERY_SECONDS)
    recent = "SELECT at, kind, message FROM plugin_events WHERE plugin = ? ORDER BY rowid DESC LIMIT ?"
    return {
        "plugins": [
            {
                "name": name,
                "summary": entry.summary,
                "built_in": entry.built_in,
                "off": entry.why_off(root),
                "calls": entry.calls.total(),
                "counts": dict(run("SELECT kind, count(*) FROM plugin_events WHERE plugin = ? GROUP BY kind", name)),
                "recent": [
                    {"at": at, "kind": kind, "message": text} for at, kind, text in run(recent, name, RECENT_EVENTS)
                ],
            }
            for name, entry in list(host.installed.items())
        ]
    }


@router.post("/plugins/switch")
def switch_plugin(body: Switching, request: Request) -> dict[str, Any]:
    host = daemon_of(request).dispatcher.plugins
    wait([host.discover()], DISCOVERY_SECONDS)
    entry = host.find(body.name)
    switches.switch_plugin(body.name, body.on, require_root(body.place.cwd) if body.project else None)
    if body.on and entry.plugin:
        entry.faults.clear()
    return {"off": entry.why_off(body.place.root())}


@router.post("/docs/stale")
def stale_docs(body: InProject, request: Request) -> dict[str, Any]:
    view = body.view(request)
    return {"references": [asdict(dead) for dead in dead_references(view.snapshot, view.denied.covers)]}
