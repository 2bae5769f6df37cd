"""What was sent and done in the past, less what is hidden by now."""

import time
from collections import Counter
from pathlib import Path
from typing import Any

from ctxroute.agents.events import Place
from ctxroute.privacy.visibility import WITHHELD, Visibility
from ctxrouted.engine.engine import Engine
from ctxrouted.engine.project import Project
from ctxrouted.memory import journal, plugin_events
from ctxrouted.memory.plugin_events import PluginEvent

MAX_SEARCHED_TURNS = 2000
MAX_MAPPED_FILES = 300


def history(project: Project, last: int, path: str | None) -> list[dict[str, Any]]:
    """The latest turns, oldest first, each with how its files' tiers differ from the conversation's turn before."""
    turns = []
    tiers: dict[str, dict[str, str]] = {}
    for turn in reversed(journal.latest(project.store, project.root, limit=MAX_SEARCHED_TURNS)):
        before = tiers.get(turn.session, {})
        now = tiers[turn.session] = {
            each: tier for each, tier in turn.sent.items() if not project.visibility.hides(each)
        }
        changes = {
            each: [before.get(each, "cold"), now.get(each, "cold")]
            for each in now | before
            if before.get(each) != now.get(each)
        }
        if path is None or path in now | changes:
            turns.append((turn, changes))
    return [turn.shown(project.visibility, time.time()) | {"changes": changes} for turn, changes in turns[-last:]]


def activity(project: Project, limit: int) -> dict[str, Any]:
    """The latest turns and guardrail events, the latest first, and the heat of the files."""
    turns = journal.latest(project.store, project.root, limit=limit)
    events = plugin_events.of_project(project.store, project.root, limit)
    return {
        "turns": [turn.shown(project.visibility, time.time()) for turn in turns],
        "events": [_shown(event, project.place) for event in events],
        "heat_map": _heat_map(project, Counter(path for turn in turns for path in turn.sent)),
    }


def events_of(engine: Engine, place: Place, plugin: str, limit: int) -> list[dict[str, Any]]:
    """One plugin's latest events, in all projects."""
    return [_shown(event, place) for event in plugin_events.of_plugin(engine.memory.store, plugin, limit)]


def _shown(event: PluginEvent, place: Place) -> dict[str, Any]:
    message = event.message
    if event.project and Visibility(Path(event.project), place).hides_text(message):
        message = WITHHELD
    return {"at": event.at, "plugin": event.plugin, "kind": event.kind, "message": message}


def _heat_map(project: Project, sent: Counter[str]) -> dict[str, Any]:
    view = project.view_if_loaded()
    heat = project.memory.lasting_heat(time.time())
    paths, more = (
        view.first_paths(lambda path: (-heat.get(path, 0), -sent[path]), MAX_MAPPED_FILES) if view else ([], 0)
    )
    files = [{"path": path, "heat": round(heat.get(path, 0), 2), "sent": sent[path]} for path in sorted(paths)]
    return {"files": files, "more": more}
