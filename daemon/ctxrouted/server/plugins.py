"""The routes behind `ctxroute plugins` and `ctxroute docs stale`."""

from concurrent.futures import wait
from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, Request

from ctxroute.config import switches
from ctxroute.repo.project import require_root
from ctxrouted.handlers.guardrails.docfresh.dead import dead_references
from ctxrouted.memory import plugin_events
from ctxrouted.reports.history import events_of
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
    daemon = daemon_of(request)
    host = daemon.dispatcher.plugins
    wait([host.discover()], DISCOVERY_SECONDS)
    counts = plugin_events.counts(daemon.engine.memory.store)
    return {
        "plugins": [
            {
                "name": name,
                "summary": entry.summary,
                "built_in": entry.built_in,
                "off": entry.why_off(body.place.root()),
                "calls": entry.calls.total(),
                "counts": {kind: count for (plugin, kind), count in counts.items() if plugin == name},
                "recent": events_of(daemon.engine, body.place, name, RECENT_EVENTS),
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
    return {"references": [asdict(dead) for dead in dead_references(body.open(request).view())]}
