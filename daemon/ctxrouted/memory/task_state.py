"""The thread of a conversation: what was asked for, what is left to do, and what failed last."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import msgspec

from ctxroute.agents.events import Action, ToolFinished
from ctxroute.privacy.brief import brief
from ctxroute.text.query import Query
from ctxrouted.memory.notes.commands import deserves_note
from ctxrouted.memory.notes.extract import cleaned, extract
from ctxrouted.memory.store import Store
from ctxrouted.memory.topics import subject_words

GOAL_CHARS = 700
LATER_CHARS = 250
MAX_LATER = 3
MAX_TODOS = 50


@dataclass
class Thread:
    process: str = ""  # the host's process id, which outlasts /clear
    goal: str = ""  # the first prompt that had a subject
    later: list[str] = field(default_factory=list)  # the latest others
    todos: dict[str, tuple[str, str]] = field(default_factory=dict)  # text and status, by id
    failed_command: str = ""
    failure: str = ""

    def asked(self, query: Query) -> None:
        if not subject_words(query):
            return
        if self.goal:
            self.later = [*self.later, brief(query.text, LATER_CHARS)][-MAX_LATER:]
        else:
            self.goal = brief(query.text, GOAL_CHARS)

    def worked(self, event: ToolFinished) -> None:
        call, result = event.call, event.result
        if call.action == Action.SHELL and result.failed:
            self.failed_command = brief(call.text, 200)
            # As for a note: nothing from a command that shows files, and only the lines that tell of the error.
            lines = (
                extract(cleaned(result.output[-8000:], event.place.cwd)).text if deserves_note(call.text[:4000]) else ""
            )
            self.failure = brief(lines, 300)
        elif call.action == Action.SHELL and self.failed_command and self.failed_command == brief(call.text, 200):
            self.failed_command = self.failure = ""
        elif call.action == Action.PLAN and not result.failed:
            self._plan(event)

    def _plan(self, event: ToolFinished) -> None:
        if event.call.replaces_todos:
            self.todos = {}
        for todo in event.call.todos[:MAX_TODOS]:
            name = todo.id or event.result.created or str(len(self.todos) + 1)
            text, status = self.todos.get(name, ("", "pending"))
            self.todos[name] = (brief(todo.text, 150) or text, todo.status or status)
        self.todos = dict(list(self.todos.items())[-MAX_TODOS:])


def load_thread(store: Store, root: Path, session: str) -> Thread | None:
    rows = store.run("SELECT thread FROM threads WHERE project = ? AND session = ?", root, session)
    return msgspec.convert(json.loads(rows[0][0]), Thread) if rows else None


def save_thread(store: Store, root: Path, session: str, thread: Thread, now: float) -> None:
    store.run("INSERT OR REPLACE INTO threads VALUES (?, ?, ?, ?)", root, now, session, json.dumps(asdict(thread)))


def latest_session(store: Store, root: Path) -> str | None:
    rows = store.run("SELECT session FROM threads WHERE project = ? ORDER BY at DESC LIMIT 1", root)
    return rows[0][0] if rows else None
