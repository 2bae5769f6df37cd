"""The table `threads`: what a conversation was asked for, what is left to do, and what failed last."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

import msgspec

from ctxroute.agents.events import Action, ToolFinished
from ctxroute.privacy.brief import brief
from ctxroute.text.query import Query
from ctxrouted.memory.notes.commands import deserves_note, origins_of
from ctxrouted.memory.notes.extract import END_CHARS, cleaned, extract
from ctxrouted.memory.store import Store
from ctxrouted.memory.topics import subject_words

GOAL_CHARS = 700
LATER_CHARS = 250
OUTPUT_CHARS = 8000
MAX_LATER = 3
MAX_TODOS = 50


@dataclass
class TaskState:
    process: str = ""  # the host's process id, which outlasts /clear
    goal: str = ""  # the first prompt that had a subject
    later: list[str] = field(default_factory=list)  # the latest others
    todos: dict[str, tuple[str, str]] = field(default_factory=dict)  # text and status, by id
    failed_command: str = ""
    failure: str = ""
    failure_origins: list[str] = field(default_factory=list)

    def asked(self, query: Query) -> None:
        if not subject_words(query):
            return
        if self.goal:
            self.later = [*self.later, brief(query.text, LATER_CHARS)][-MAX_LATER:]
        else:
            self.goal = brief(query.text, GOAL_CHARS)

    def worked(self, event: ToolFinished, root: Path) -> None:
        call, result = event.call, event.result
        if call.action == Action.SHELL and result.failed:
            self._fail(event, root)
        elif call.action == Action.SHELL and self.failed_command and self.failed_command == brief(call.text, 200):
            self.failed_command = self.failure = ""
        elif call.action == Action.PLAN and not result.failed:
            self._plan(event)

    def origins_of_failure(self, root: Path) -> Iterable[str]:
        """Those that were recorded, or else those that the command shows."""
        if not self.failed_command:
            return ()
        return self.failure_origins or origins_of(self.failed_command, "", str(root), root)

    def _fail(self, event: ToolFinished, root: Path) -> None:
        script = event.call.text
        cwd = str(event.place.cwd)
        # As for a note: nothing from a command that shows files, and only the lines that tell of the error.
        output = event.result.output if deserves_note(script, cwd) else ""
        self.failed_command = brief(script, 200)
        self.failure = brief(extract(cleaned(output[-OUTPUT_CHARS:], event.place.cwd)).text, 300)
        self.failure_origins = sorted(origins_of(script[:OUTPUT_CHARS], output[-END_CHARS:], cwd, root))

    def _plan(self, event: ToolFinished) -> None:
        if event.call.replaces_todos:
            self.todos = {}
        for todo in event.call.todos[:MAX_TODOS]:
            name = todo.id or event.result.created or str(len(self.todos) + 1)
            text, status = self.todos.get(name, ("", "pending"))
            self.todos[name] = (brief(todo.text, 150) or text, todo.status or status)
        self.todos = dict(list(self.todos.items())[-MAX_TODOS:])


def load(store: Store, root: Path, session: str) -> TaskState:
    rows = store.run("SELECT thread FROM threads WHERE project = ? AND session = ?", root, session)
    return msgspec.convert(json.loads(rows[0][0]), TaskState) if rows else TaskState()


def save(store: Store, root: Path, session: str, task: TaskState, now: float) -> None:
    store.run("INSERT OR REPLACE INTO threads VALUES (?, ?, ?, ?)", root, now, session, json.dumps(asdict(task)))


def changed_since(store: Store, session: str, time: float) -> bool:
    return bool(store.run("SELECT 1 FROM threads WHERE session = ? AND at > ?", session, time))


def latest_session(store: Store, root: Path) -> str | None:
    rows = store.run("SELECT session FROM threads WHERE project = ? ORDER BY rowid DESC LIMIT 1", root)
    return rows[0][0] if rows else None
