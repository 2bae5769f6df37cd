"""The guard, as a plugin. The hook runs the same rules by itself when the daemon gives no answer."""

import time
from dataclasses import dataclass, field

from ctxroute.agents.events import Action, Event, PromptSubmitted, Reply, ToolCall, ToolFinished, ToolStarting
from ctxroute.guard import judge
from ctxroute.guard.authorship import Authorship
from ctxroute.repo.git import uncommitted
from ctxroute.text.programs import commits, purpose_of
from ctxroute.text.shell import commands_in
from ctxrouted.engine.context import EventContext
from ctxrouted.engine.project import Project
from ctxrouted.handlers.base import Handler

NAME = "guard"
STATUS_SECONDS = 0.15
MAX_UNCOMMITTED = 1000  # each is looked at before every call that may write


@dataclass
class _Record:
    """Of one conversation with all its subagents."""

    own: Authorship = field(default_factory=Authorship)
    running: dict[str, float] = field(default_factory=dict)  # when each call began
    is_surveyed: bool = False  # it is known, in this turn, which uncommitted work is someone else's
    has_committed: bool = False  # since that survey


class Guard(Handler):
    """Denies commands that destroy the system or home, and asks before what would be lost for good."""

    needs_project = False

    def before_prompt(self, event: PromptSubmitted, context: EventContext | None) -> None:
        if context:
            record = _record_of(context)
            record.running.clear()
            record.is_surveyed = False

    def before_tool(self, event: ToolStarting, context: EventContext | None) -> Reply | None:
        if context is None:
            return judge(event.call, event.place.cwd, None)
        record = _record_of(context)
        may_write = _may_write(event.call, event) and _survey(record, context.project)
        reply = judge(event.call, event.place.cwd, context.project.root, record.own)
        if may_write and not reply:  # while the person is asked, they may be the one who writes
            record.running[event.call.id] = time.time()
        return reply

    def after_tool(self, event: ToolFinished, context: EventContext | None) -> None:
        if context and (running := _record_of(context).running.pop(event.call.id, None)):
            record = _record_of(context)
            record.own.calls.append((running, time.time()))
            if event.call.action == Action.SHELL and commits(commands_in(event.call.text, str(event.place.cwd))):
                record.has_committed = True
                record.is_surveyed = False


def _record_of(context: EventContext) -> _Record:
    record: _Record = context.session.state(NAME, "").setdefault(str(context.project.root), _Record())
    return record


def _survey(record: _Record, project: Project) -> bool:
    """Note others' uncommitted work before a call can make it look like ours. False if git is too slow to say.

    The index knows the paths for nothing. Where it does not, git is asked once in a turn.
    """
    paths = None if record.has_committed else project.uncommitted()
    if paths is None and not record.is_surveyed:
        try:
            paths = tuple(path for _, path in uncommitted(project.root, STATUS_SECONDS))
        except TimeoutError:
            return False
    if len(paths or ()) > MAX_UNCOMMITTED:
        return False
    changed = [f"{project.root}/{path}" for path in paths or ()]
    if record.has_committed:
        record.own.inherited.intersection_update(changed)
    record.own.inherit(changed)
    record.is_surveyed = True
    record.has_committed = False
    return True


def _may_write(call: ToolCall, event: Event) -> bool:
    if call.action != Action.SHELL:
        return call.action in (Action.EDIT, Action.WRITE)
    return not all(purpose_of(command).only_looks for command in commands_in(call.text, str(event.place.cwd)))
