"""Docs that speak of code which is gone."""

import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

from ctxroute.agents.events import Action, Event, PromptSubmitted, Reply, SessionStarted, ToolFinished
from ctxroute.text.shell import commands_in
from ctxroute.text.wrapper import wrap
from ctxrouted.engine.context import EventContext
from ctxrouted.engine.projects import Projects
from ctxrouted.engine.routing import current
from ctxrouted.handlers.guardrails.base import BuiltIn, Inside
from ctxrouted.handlers.guardrails.docfresh.dead import DeadReference, dead_references, killed_by_last_commit

DAY = 86400
MAX_LISTED = 6
PATIENCE_SECONDS = 0.02  # a longer check is reported with the next prompt
INDEX_SECONDS = 120


class DocFresh(BuiltIn):
    """Names the docs that refer to symbols or paths which no longer exist."""

    def __init__(self, projects: Projects) -> None:
        super().__init__(projects)
        self._checker = ThreadPoolExecutor(1, "docfresh")
        self._checks: dict[Path, Future[list[DeadReference]]] = {}
        self._checked_at: dict[Path, float] = {}

    def after_tool(self, event: ToolFinished, context: Inside) -> Reply | None:
        call, scene = event.call, context.scene
        if not (scene and call.action == Action.SHELL and "commit" in call.text) or event.result.failed:
            return None
        if not any(c.program == "git" and "commit" in c.words for c in commands_in(call.text, str(event.place.cwd))):
            return None
        told = context.state.setdefault("told", set())
        dead = [
            each
            for each in killed_by_last_commit(current(scene.index), self.projects.loader, scene.denied.covers)
            if each not in told
        ]
        told.update(dead)
        if not dead:
            return None
        lines = ["These docs refer to what the commit removed or renamed:", *map(str, dead[:MAX_LISTED])]
        lines += [f"and {len(dead) - MAX_LISTED} more"] if len(dead) > MAX_LISTED else []
        return Reply(wrap(["\n".join(lines)]), about=str(dead[0]))

    def on_session_start(self, event: SessionStarted, context: Inside) -> Reply | None:
        if (scene := context.scene) and self._is_due(scene):
            self._checked_at[scene.root] = scene.now
            self._checks[scene.root] = self._checker.submit(_check, scene)
            wait([self._checks[scene.root]], PATIENCE_SECONDS)
        return self._finding(event, context)

    def after_prompt(self, event: PromptSubmitted, context: Inside) -> Reply | None:
        return self._finding(event, context)

    def _is_due(self, scene: EventContext) -> bool:
        said = "SELECT 1 FROM plugin_events WHERE project = ? AND plugin = 'docfresh' AND kind = 'notice' AND at > ?"
        since = time.time() - DAY
        return self._checked_at.get(scene.root, 0) < since and not self.projects.memory.store.run(
            said, scene.root, since
        )

    def _finding(self, event: Event, context: Inside) -> Reply | None:
        check = context.root and self._checks.get(context.root)
        if not (context.root and check and check.done()) or not (dead := self._checks.pop(context.root).result()):
            return None
        count = f"{len(dead)} references" if len(dead) > 1 else "a reference"
        return Reply(notice=f"ctxroute: the docs hold {count} to code that is gone; `ctxroute docs stale` lists them.")


def _check(scene: EventContext) -> list[DeadReference]:
    snapshot = scene.index.wait_until_complete(INDEX_SECONDS) and scene.index.current(0)
    return dead_references(snapshot, scene.denied.covers) if snapshot else []
