"""Docs that speak of code which is gone."""

import re
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path

from ctxroute.agents.events import Action, PromptSubmitted, Reply, SessionStarted, ToolFinished
from ctxroute.errors import CtxrouteError
from ctxroute.text.programs import commits
from ctxroute.text.shell import commands_in
from ctxroute.text.wrapper import wrap
from ctxrouted.engine.context import EventContext
from ctxrouted.engine.project import Project
from ctxrouted.engine.routing import audience_of
from ctxrouted.handlers.base import Handler
from ctxrouted.handlers.guardrails.docfresh.dead import DeadReference, dead_references, killed_by_last_commit
from ctxrouted.index.loader import File
from ctxrouted.memory import plugin_events
from ctxrouted.memory.turns import DAY
from ctxrouted.pack.budget import SPARE_CHARS, Budget
from ctxrouted.pack.plan import take

NAME = "docfresh"
MAX_LISTED = 6
BUDGET = Budget(SPARE_CHARS // 4)  # what the routing leaves of the first hook's reply
PATIENCE_SECONDS = 0.02  # a longer check is reported with the next prompt
INDEX_SECONDS = 120
MAX_PROMPT_CHARS = 200

_ABOUT_DOCS = re.compile(
    r"\b(?:update|fix|mend|correct|sync)\b[^.\n]{0,30}\b(?:docs?|documentation|references)\b", re.I
)


class DocFresh(Handler):
    """Names the docs that refer to symbols or paths which no longer exist."""

    def __init__(self) -> None:
        self._checker = ThreadPoolExecutor(1, NAME)
        self._checks: dict[Path, Future[list[DeadReference]]] = {}
        self._checked_at: dict[Path, float] = {}

    def after_tool(self, event: ToolFinished, context: EventContext) -> Reply | None:
        if event.call.action != Action.SHELL or event.result.failed:
            return None
        if not commits(commands_in(event.call.text, str(event.place.cwd))):
            return None
        project = context.project
        told = context.state(NAME).setdefault("told", set())
        dead = [each for each in killed_by_last_commit(project.view(), project.engine.loader) if each not in told]
        told.update(dead)
        if not dead:
            return None
        lines = ["These docs refer to what the commit removed or renamed:", *map(str, dead[:MAX_LISTED])]
        lines += [f"and {len(dead) - MAX_LISTED} more"] if len(dead) > MAX_LISTED else []
        return Reply(wrap(["\n".join(lines)]), about=str(dead[0]))

    def before_prompt(self, event: PromptSubmitted, context: EventContext) -> Reply | None:
        """Have "update the docs" routed as if it named the places that are still out of date."""
        places = [f"{file.path}:{line}" for file, line in _asked_for(event, context)]
        return Reply(query=" ".join([event.prompt, *places])) if places else None

    def on_session_start(self, event: SessionStarted, context: EventContext) -> Reply | None:
        project = context.project
        if self._is_due(project):
            self._checked_at[project.root] = context.now
            self._checks[project.root] = self._checker.submit(
                _check, Project(project.engine, project.root, project.place)
            )
            wait([self._checks[project.root]], PATIENCE_SECONDS)
        return self._notice(project.root)

    def after_prompt(self, event: PromptSubmitted, context: EventContext) -> Reply | None:
        """Add those of the places that the routing did not send."""
        places = _asked_for(event, context)
        if not places:
            return self._notice(context.project.root)
        view = context.project.view()
        spans = [(file, span) for file, line in places for span in file.document.spans_within(line, line)]
        packed = view.pack(partial(take, spans), BUDGET, audience_of(view, context.conversation))
        context.mark_sent(packed)
        return Reply(packed.text, about=", ".join(packed.tiers)) if packed.text else None

    def _is_due(self, project: Project) -> bool:
        since = time.time() - DAY
        if self._checked_at.get(project.root, 0) >= since:
            return False
        return (NAME, "notice") not in plugin_events.counts(project.store, project.root, since)

    def _notice(self, root: Path) -> Reply | None:
        """What the daily check found, once it has ended."""
        check = self._checks.get(root)
        if not (check and check.done()) or not (dead := self._checks.pop(root).result()):
            return None
        count = f"{len(dead)} references" if len(dead) > 1 else "a reference"
        return Reply(notice=f"ctxroute: the docs hold {count} to code that is gone; `ctxroute docs stale` lists them.")


def _asked_for(event: PromptSubmitted, context: EventContext) -> list[tuple[File, int]]:
    """The places that were named after a commit and are still out of date, if the prompt is to update the docs."""
    told: set[DeadReference] = context.state(NAME).get("told", set())
    if not told or not _ABOUT_DOCS.search(event.prompt[:MAX_PROMPT_CHARS]):
        return []
    view = context.project.view()
    places = ((view.require(each.path), line) for each in sorted(told) if (line := each.line_now(view)))
    return list(dict.fromkeys(places))[:MAX_LISTED]


def _check(project: Project) -> list[DeadReference]:
    try:
        return dead_references(project.view(0)) if project.wait_for_index(INDEX_SECONDS) else []
    except (CtxrouteError, OSError):  # switched off or removed meanwhile
        return []
