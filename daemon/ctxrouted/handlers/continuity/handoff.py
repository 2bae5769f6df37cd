"""A resume prompt, built from what is known with no model call, and passed to the next conversation once."""

import os
from dataclasses import replace

import psutil

from ctxroute.errors import CtxrouteError
from ctxroute.privacy.brief import brief
from ctxroute.privacy.redact import redact
from ctxroute.text.wrapper import place, printable, wrap
from ctxrouted.engine.context import EventContext
from ctxrouted.handlers.continuity.git_state import git_state
from ctxrouted.handlers.continuity.orientation import spec_in_work, with_open_tasks
from ctxrouted.handlers.working_set import working_set
from ctxrouted.memory.activity import Kind
from ctxrouted.memory.notes.commands import words_of
from ctxrouted.memory.task_state import Thread, load_thread, save_thread
from ctxrouted.pack.packer import Sources

MAX_BYTES = 3800  # with the frame, 4 KB
LAPSE_SECONDS = 12 * 3600
NOTE_CHARS = 400
MAX_FILES = 12
MAX_SPANS = 5
MAX_TODOS = 10


def save(scene: EventContext, note: str) -> str:
    store = scene.projects.memory.store
    thread = load_thread(store, scene.root, scene.event.session) or Thread()
    if not (text := _text(scene, thread, note)):
        raise CtxrouteError("there is nothing to hand off yet in this project")
    store.run(
        "INSERT OR REPLACE INTO handoffs VALUES (?, ?, ?, ?, ?, ?)",
        scene.root,
        scene.now,
        scene.event.session,
        thread.process,
        brief(note, NOTE_CHARS),
        text,
    )
    store.commit()
    return text


def claim(scene: EventContext, source: str) -> str:
    """The waiting handoff, if it is meant for this new conversation."""
    store, event = scene.projects.memory.store, scene.event
    waiting = "handoffs WHERE project = ? AND at > ?"
    values = (scene.root, scene.now - LAPSE_SECONDS)
    for (process,) in store.run(f"SELECT process FROM {waiting}", *values):
        if source == "clear" and _is_another_running(process, event.place.process):
            return ""
    if scene.is_too_late or not (
        rows := store.run(f"DELETE FROM {waiting} RETURNING session, at, note, text", *values)
    ):
        return ""
    before, saved_at, note, text = rows[0]
    # The goal lives on, in case this conversation is handed off in its turn.
    thread = load_thread(store, scene.root, before) or Thread()
    save_thread(store, scene.root, event.session, Thread(event.place.process, thread.goal, thread.later), scene.now)
    if store.run(
        "SELECT 1 FROM threads WHERE session = ? AND at > ?", before, saved_at
    ):  # work went on after the handoff
        text = (
            _text(EventContext(scene.projects, scene.session, replace(event, session=before), scene.root), thread, note)
            or text
        )
    return wrap([text])


def _is_another_running(process: str, own: str) -> bool:
    """A /clear in a second terminal is no sequel to a conversation that is still open in the first."""
    return bool(own) and process != own and process.isdecimal() and psutil.pid_exists(int(process[:9]))


def _text(scene: EventContext, thread: Thread, note: str) -> str:
    sections = [section for section in _sections(scene, thread, note) if section]
    return (
        "\n\n".join(["Handoff from the previous conversation in this project.", *_fitted(sections)]) if sections else ""
    )


def _sections(scene: EventContext, thread: Thread, note: str) -> list[str]:
    spec, state = spec_in_work(scene, thread), git_state(scene.root, scene.is_hidden)
    todos = [f"- {text} ({status})" for text, status in thread.todos.values() if status not in ("completed", "deleted")]
    changed = _changed_files(scene)
    return [
        thread.goal and f"Goal, in the user's words: {thread.goal}",
        _listed("Asked since:", [f"- {prompt}" for prompt in thread.later]),
        note and f"The user's note: {brief(note, NOTE_CHARS)}",
        with_open_tasks(spec) if spec else "",
        _listed("To do:", todos[:MAX_TODOS]),
        f"Files changed: {redact(printable(', '.join(changed[:MAX_FILES])))}" if changed else "",
        _listed("Most worked on:", _hottest(scene)),
        state.describe(MAX_FILES) if state and (thread.goal or changed or state.paths) else "",
        _last_failure(scene, thread),
    ]


def _last_failure(scene: EventContext, thread: Thread) -> str:
    paths = (word.removeprefix(f"{scene.root}/") for word in words_of(f"{thread.failed_command} {thread.failure}"))
    if not thread.failed_command or any(scene.is_hidden(path) for path in paths if os.path.isfile(scene.root / path)):
        return ""
    return f"Last failing command: `{thread.failed_command}`\n{thread.failure}".rstrip()


def _changed_files(scene: EventContext) -> list[str]:
    """The latest first, with those of subagents."""
    statement = (
        "SELECT path FROM touches WHERE project = ? AND session = ? AND kind = ? GROUP BY path ORDER BY max(at) DESC"
    )
    rows = scene.projects.memory.store.run(statement, scene.root, scene.event.session, Kind.EDIT)
    return [path for (path,) in rows if not scene.is_hidden(path)]


def _hottest(scene: EventContext) -> list[str]:
    snapshot, sources = scene.index.current(0.15), Sources(scene.root)
    spans = working_set(scene, snapshot).spans[:MAX_SPANS] if snapshot else ()
    lines = []
    for span in (span for span in spans if sources.is_fresh(span.file)):
        name = span.file.document.qualified_name(span.symbol) if span.symbol >= 0 else ""
        lines.append(redact(f"- {place(span.file.path, span.start, span.end)} {printable(name)}").rstrip())
    return lines


def _listed(heading: str, lines: list[str]) -> str:
    return "\n".join([heading, *lines]) if lines else ""


def _fitted(sections: list[str]) -> list[str]:
    """The longest are cut until all fit, so that none is lost altogether."""
    encoded = [section.encode(errors="replace") for section in sections]
    room = MAX_BYTES - 100 - 5 * len(encoded)
    limit = next(limit for limit in range(room, 0, -20) if sum(min(len(each), limit) for each in encoded) <= room)
    return [each[:limit].decode(errors="ignore") + "…" * (len(each) > limit) for each in encoded]
