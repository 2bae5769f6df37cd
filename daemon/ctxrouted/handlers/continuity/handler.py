"""Continuity's part in each event."""

import re
from collections.abc import Callable
from pathlib import Path

from ctxroute.agents.claude.window import fill
from ctxroute.agents.events import (
    Action,
    Event,
    PromptSubmitted,
    Reply,
    SessionStarted,
    Stopped,
    ToolFinished,
    ToolsFinished,
)
from ctxroute.config import switches
from ctxroute.config.settings import load_settings
from ctxroute.errors import CtxrouteError
from ctxroute.install.claude_command import is_foreign
from ctxroute.privacy.origins import known, paths_meant
from ctxroute.privacy.visibility import Hidden
from ctxroute.text.programs import purpose_of
from ctxroute.text.query import Query
from ctxroute.text.shell import commands_in
from ctxroute.text.wrapper import wrap
from ctxrouted.engine.context import EventContext
from ctxrouted.handlers.base import Handler
from ctxrouted.handlers.continuity import handoff
from ctxrouted.handlers.continuity.orientation import orientation, spec_in_work, with_open_tasks
from ctxrouted.memory import task_state, touches, windows
from ctxrouted.memory.digest import MAX_READ_CHARS
from ctxrouted.memory.notes.commands import origins_of
from ctxrouted.memory.task_state import TaskState

WELCOME = "ctxroute is on here: prompts now bring the code that they are about. `ctxroute off --project` stops it."
RECEIVED = "ctxroute: this conversation has received the handoff from your last one."
SAVED = "Handoff saved. Run /clear, or start anew here within 12 hours, and it goes on from this:"
_HANDOFF = re.compile(r"/(ctxroute:)?handoff(?:\s+(.*))?", re.DOTALL)


class Continuity(Handler):
    def on_session_start(self, event: SessionStarted, context: EventContext) -> Reply | None:
        if event.source == "compact":
            spec = spec_in_work(context, _load(context))
            return Reply(wrap([with_open_tasks(spec)])) if spec and spec.open_tasks else None
        if event.source not in ("startup", "clear"):
            return None
        if text := handoff.claim(context, event.source):
            return Reply(text, RECEIVED)
        return Reply(orientation(context.project), _welcome(context))

    def after_tool(self, event: ToolFinished, context: EventContext) -> None:
        shown = _origins_beside_touches(event, context.project.root)
        is_work = not event.agent and event.call.action in (Action.SHELL, Action.PLAN)
        if shown or is_work:
            task = _load(context)
            task.was_shown(shown)
            if is_work:
                task.worked(event, context.project.root)
            _save(context, task)
        if not event.agent and event.call.action == Action.PROPOSE and not event.result.failed:
            _keep(context, TaskState.accepted, event.call.text)

    def after_tools(self, event: ToolsFinished, context: EventContext) -> Reply | None:
        for call, result in event.calls:
            if call.action == Action.ASK and not event.agent:
                _keep(context, TaskState.decided, result.output)
        return _warning(event, context)

    def on_stop(self, event: Stopped, context: EventContext) -> Reply | None:
        if event.answer and not event.agent:
            _keep(context, TaskState.answered, event.answer, ends_turn=True)
        return _warning(event, context)

    def after_prompt(self, event: Event, context: EventContext) -> Reply | None:
        return _warning(event, context)


def _warning(event: Event, context: EventContext) -> Reply | None:
    """Warn of a full window, once: the mark is kept with what the agent has seen, which compaction erases."""
    session = context.session
    share = None if event.agent else fill(session.status, event.transcript, event.place, session.model, session.window)
    if share is None or 100 * share < load_settings().warn_at_percent:
        return None
    if not windows.mark_warned(context.project.store, event.session, event.turn, context.now):
        return None
    advice = "To go on in a fresh window without explaining again, run /handoff and then /clear."
    return Reply(notice=f"ctxroute: the context is {min(share, 1):.0%} of the way to being compacted. {advice}")


def intercept_prompt(event: PromptSubmitted, context: EventContext, query: Query) -> Reply | None:
    """The whole reply, if the prompt is /handoff or is to get one in place of code."""
    command = _HANDOFF.fullmatch(event.prompt.strip())
    folders = (event.place.agent_config, context.project.root / ".claude")
    if command and (command[1] or not any(map(is_foreign, folders))):
        try:
            return Reply(deny=f"{SAVED}\n\n{handoff.save(context, command[2] or '')}")
        except CtxrouteError as error:
            return Reply(deny=f"ctxroute: {error}.")
    # The daemon may have been down as this conversation started. The host has no transcript before the first prompt.
    missed_start = not context.session.started and event.transcript is not None and not event.transcript.exists()
    context.session.started = True
    text = handoff.claim(context, "startup") if missed_start else ""
    task = _load(context)
    task.asked(query, event.prompt.split(maxsplit=1)[0] if query.is_command and not query.in_editor else "")
    attached = (mention.path for mention in query.mentions if mention.attached)
    task.was_shown(paths_meant(attached, context.project.root, [str(event.place.cwd)], as_arguments=True))
    _save(context, task)
    return Reply(text, RECEIVED) if text else None


def _welcome(context: EventContext) -> str:
    welcomed = switches.welcomed(context.project.root)
    if welcomed.is_set():
        return ""
    try:
        welcomed.set(True)
    except OSError:  # it would be said every time
        return ""
    return WELCOME


def _keep(context: EventContext, note: Callable[[TaskState, str], None], text: str, ends_turn: bool = False) -> None:
    """Store the agent's words with all that they may quote. None are stored once it has seen a hidden file.

    A file that git merely ignores, as it often does plans and notes, counts for its own turn alone.
    """
    project = context.project
    visibility = project.visibility
    task = _load(context)
    task.was_shown(known(touches.paths_since(project.store, project.root, context.event.session, task.traced_at)))
    task.traced_at = context.now
    if visibility.hides_text(text[:MAX_READ_CHARS], task.origins):
        task.is_withheld = True
    else:
        note(task, text)
    if ends_turn:
        task.origins = [
            each for each in task.origins if visibility.why_hidden(each.removeprefix("/")) != Hidden.IGNORED
        ]
    _save(context, task)


def _origins_beside_touches(event: ToolFinished, root: Path) -> set[str]:
    """What a call may have shown of files that no touch records: outside the project, or in some other way."""
    call = event.call
    cwd = str(event.place.cwd)
    if call.action == Action.SHELL and any(purpose_of(each).prints_content for each in commands_in(call.text, cwd)):
        return origins_of(call.text[:MAX_READ_CHARS], "", cwd, root)
    is_outside = call.action in (Action.READ, Action.SEARCH) and call.path and not call.path.is_relative_to(root)
    return paths_meant([str(call.path)], root, as_arguments=True) if is_outside else set()


def _load(context: EventContext) -> TaskState:
    return task_state.load(context.project.store, context.project.root, context.event.session)


def _save(context: EventContext, task: TaskState) -> None:
    task.process = context.event.place.process
    task_state.save(context.project.store, context.project.root, context.event.session, task, context.now)
