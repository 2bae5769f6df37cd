"""A resume prompt, built from what is known with no model call, and passed to the next conversation once."""

import contextlib
from dataclasses import replace

import psutil

from ctxroute import deadline
from ctxroute.agents.events import Event
from ctxroute.config import switches
from ctxroute.errors import CtxrouteError
from ctxroute.privacy.brief import brief
from ctxroute.privacy.origins import known
from ctxroute.privacy.redact import redact
from ctxroute.text.wrapper import place, printable, wrap
from ctxrouted.engine.context import EventContext
from ctxrouted.engine.project import NotReady, Project
from ctxrouted.handlers.continuity.git_state import git_state
from ctxrouted.handlers.continuity.orientation import spec_in_work, with_open_tasks
from ctxrouted.handlers.continuity.story import story_of
from ctxrouted.handlers.working_set import working_set
from ctxrouted.index.document import SpanColumn
from ctxrouted.memory import handoffs, task_state, touches
from ctxrouted.memory.handoffs import Handoff
from ctxrouted.memory.task_state import TaskState

MAX_BYTES = 3800  # with the frame, 4 KB
NOTE_CHARS = 400
MAX_FILES = 12
MAX_SPANS = 3
MAX_TODOS = 10
OPENING = "Handoff from the previous conversation in this project."


def save(context: EventContext, note: str) -> str:
    """Keep a handoff from the event's conversation, and return its text."""
    project = context.project
    task = task_state.load(project.store, project.root, context.event.session)
    note = brief(note, NOTE_CHARS)
    text, origins = _compose(context, task, note)
    if not text:
        raise CtxrouteError("there is nothing to hand off yet in this project")
    handoff = Handoff(context.now, context.event.session, task.process, note, text, "\n".join(sorted(origins)))
    handoffs.save(project.store, project.root, handoff)
    return text


def save_latest(project: Project, session: str | None, note: str) -> str:
    """The same for a conversation that is named, or else the project's latest."""
    switches.require_on(project.root)
    session = session or task_state.latest_session(project.store, project.root) or ""
    event = Event(name="", place=project.place, session=session)
    return save(EventContext(project, project.engine.sessions.of(session), event), note)


def claim(context: EventContext, source: str) -> str:
    """The waiting handoff, if it is meant for this new conversation."""
    project = context.project
    event = context.event
    handoff = handoffs.waiting(project.store, project.root, context.now)
    if handoff is None or (source == "clear" and _is_another_running(handoff.process, event.place.process)):
        return ""
    task = task_state.load(project.store, project.root, handoff.session)
    text = handoff.text
    is_hidden = project.visibility.hides_text(
        text, [*handoff.origins.split("\n"), *task.origins_of_failure(project.root)]
    )
    if is_hidden or task_state.changed_since(project.store, handoff.session, handoff.at):
        earlier = EventContext(project, context.session, replace(event, session=handoff.session))
        text = _compose(earlier, task, handoff.note)[0] or ("" if is_hidden else text)
    if not text or deadline.has_passed() or not handoffs.take(project.store, project.root, handoff):
        return ""
    # The story lives on, in case this conversation is handed off in its turn.
    carried = replace(task, process=event.place.process, failed_command="", failure="", failure_origins=[])
    task_state.save(project.store, project.root, event.session, carried, context.now)
    return wrap([text])


def _is_another_running(process: str, own: str) -> bool:
    """Whether the earlier conversation is still open in another terminal, so that a /clear here is no sequel to it."""
    return bool(own) and process != own and process.isdecimal() and psutil.pid_exists(int(process[:9]))


def _compose(context: EventContext, task: TaskState, note: str) -> tuple[str, set[str]]:
    """The text of a handoff, less all that is hidden now, and the origins of that text."""
    project = context.project
    visibility = project.visibility
    spec = spec_in_work(context, task)
    state = git_state(visibility)
    edited = touches.edited_in(project.store, project.root, context.event.session)
    changed = [path for path in edited if not visibility.hides(path)][:MAX_FILES]
    hottest = _hottest(context)
    todos = [f"{text} ({status})" for text, status in task.todos.values() if status not in ("completed", "deleted")]
    failure = task.failed_command and f"Last failing command: `{task.failed_command}`\n{task.failure}".rstrip()
    if visibility.hides_text(failure, task.origins_of_failure(project.root)):
        failure = ""
    sections = [
        *story_of(task, visibility),
        note and f"The user's note: {visibility.screened(note)}",
        with_open_tasks(spec) if spec else "",
        _listed("To do:", [visibility.screened(todo) for todo in todos[:MAX_TODOS]]),
        f"Files changed: {redact(printable(', '.join(changed)))}" if changed else "",
        _listed("Most worked on:", [line for _, line in hottest]),
        state.describe(MAX_FILES) if state and (task.later or changed or state.paths) else "",
        failure,
    ]
    sections = [section for section in sections if section]
    paths = [*changed, *(path for path, _ in hottest), *(spec.files if spec else ())]
    origins = known([*paths, *(state.paths[:MAX_FILES] if state else ())]) | {*task.origins}
    return "\n\n".join([OPENING, *_fitted(sections)]) if sections else "", origins


def _hottest(context: EventContext) -> list[tuple[str, str]]:
    """The spans most worked on: for each its file's path, and a line that describes it."""
    described = []
    with contextlib.suppress(NotReady):
        view = context.project.view()
        for file, span in working_set(context, view)[:MAX_SPANS]:
            if view.lines(file):
                start, end, symbol = file.document.spans[span, : SpanColumn.CHARS].tolist()
                name = file.document.qualified_name(symbol - 1) if symbol else ""
                line = redact(f"{place(file.path, start, end)} {printable(name)}").rstrip()
                described.append((file.path, line))
    return described


def _listed(heading: str, lines: list[str]) -> str:
    return "\n- ".join([heading, *lines]) if lines else ""


def _fitted(sections: list[str]) -> list[str]:
    """The sections within the limit. The longest are cut until all fit, so that none is lost altogether."""
    encoded = [section.encode(errors="replace") for section in sections]
    room = MAX_BYTES - 100 - 5 * len(encoded)
    limit = next(limit for limit in range(room, 0, -20) if sum(min(len(each), limit) for each in encoded) <= room)
    return [_without_middle(each, limit) for each in encoded]


def _without_middle(text: bytes, limit: int) -> str:
    """An answer's proposal stands at its end."""
    if len(text) <= limit:
        return text.decode()
    return "…".join(part.decode(errors="ignore") for part in (text[: limit // 2], text[len(text) - limit // 2 :]))
