"""The guard, as a plugin. The hook runs the same rules by itself when the daemon gives no answer."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from ctxroute.agents.events import Action, PromptSubmitted, Reply, ToolCall, ToolFinished, ToolStarting
from ctxroute.guard import judge
from ctxroute.guard.authorship import Authorship
from ctxroute.guard.effects import Change, effects_in
from ctxroute.repo.git import uncommitted
from ctxroute.text.programs import commits, git_words, purpose_of
from ctxroute.text.shell import Command, absolute, commands_in
from ctxrouted.engine.context import EventContext
from ctxrouted.engine.project import Project
from ctxrouted.handlers.base import Handler

NAME = "guard"
STATUS_SECONDS = 0.15
MAX_UNCOMMITTED = 1000  # each is looked at before every call that may write

_WRITES = (Change.WRITE, Change.TOUCH)


@dataclass
class _Record:
    """Of one conversation with all its subagents."""

    own: Authorship = field(default_factory=Authorship)
    started: dict[str, float] = field(default_factory=dict)  # when each call began
    asked: dict[str, str] = field(default_factory=dict)  # by call: the path that the user was asked about
    is_surveyed: bool = False  # it is known, in this turn, which uncommitted work is someone else's
    has_committed: bool = False  # since that survey


class Guard(Handler):
    """Denies commands that destroy the system or home, and asks before what would be lost for good."""

    needs_project = False

    def before_prompt(self, event: PromptSubmitted, context: EventContext | None) -> None:
        if context:
            record = _record_of(context)
            record.started.clear()
            record.asked.clear()
            record.is_surveyed = False

    def before_tool(self, event: ToolStarting, context: EventContext | None) -> Reply | None:
        if context is None:
            return judge(event.call, event.place.cwd, None)
        record = _record_of(context)
        commands = commands_in(event.call.text, str(event.place.cwd)) if event.call.action == Action.SHELL else ()
        is_surveyed = _may_write(event.call, commands) and _survey(record, context.project)
        record.own.inherit(_outside_the_survey(event.call, commands, context.project.root))
        reply = judge(event.call, event.place.cwd, context.project.root, record.own)
        if reply:
            record.asked[event.call.id] = reply.about.partition(" ")[2]
        # While the person is asked, they may be the one who writes.
        if is_surveyed and not reply and not _moves_others_work(commands, record):
            record.started[event.call.id] = time.time()
        return reply

    def after_tool(self, event: ToolFinished, context: EventContext | None) -> None:
        if context is None:
            return
        record = _record_of(context)
        if start := record.started.pop(event.call.id, None):
            record.own.calls.append((start, time.time()))
        if path := record.asked.pop(event.call.id, ""):  # it ran, so they agreed
            record.own.given_up.add(path)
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


def _may_write(call: ToolCall, commands: Sequence[Command]) -> bool:
    return call.action in (Action.EDIT, Action.WRITE) or not all(purpose_of(each).only_looks for each in commands)


def _outside_the_survey(call: ToolCall, commands: Sequence[Command], root: Path) -> list[str]:
    """The files that the call is seen to write, of which the project's git says nothing."""
    paths = [str(call.path)] if call.path and call.action in (Action.EDIT, Action.WRITE) else []
    effects = islice(effects_in(commands), MAX_UNCOMMITTED)
    paths += [absolute(effect.path, command.cwd) for effect, command in effects if effect.change in _WRITES]
    real = [os.path.realpath(path) for path in paths if "\0" not in path]
    return [path for path in real if not path.startswith(f"{root}/")] if (root / ".git").exists() else real


def _moves_others_work(commands: Sequence[Command], record: _Record) -> bool:
    """Whether git may put someone else's work into a commit or a stash, or bring it out of one."""
    verbs = [git_words(command) for command in commands if command.program == "git"]
    stashing = [words[1:2] in (("pop",), ("apply",), ("branch",)) for words in verbs if words[:1] == ("stash",)]
    brings_out = stashing[:1] == [True]
    return brings_out or (bool(record.own.inherited) and (bool(stashing) or commits(commands)))
