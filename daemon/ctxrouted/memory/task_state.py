"""The table `threads`: the work under way in a conversation, what is left to do, and what failed last."""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import msgspec

from ctxroute.agents.events import Action, ToolFinished
from ctxroute.privacy.brief import brief
from ctxroute.text.programs import purpose_of
from ctxroute.text.query import Query, parse_query
from ctxroute.text.shell import commands_in
from ctxrouted.memory import digest
from ctxrouted.memory.notes.commands import deserves_note, origins_of
from ctxrouted.memory.notes.extract import END_CHARS, cleaned, extract
from ctxrouted.memory.store import Store
from ctxrouted.memory.topics import subject_words

PROMPT_CHARS = 700
ANSWER_CHARS = 1100
PLAN_CHARS = 1200
DECISION_CHARS = 400
REQUEST_CHARS = 80  # a shorter prompt is seldom understood without those before it
OUTPUT_CHARS = 8000
MAX_LATER = 5
MAX_DECISIONS = 2
FAILURE_PROMPTS = 2
PLAN_PROMPTS = 12  # after as many, a plan is taken to be done with
MAX_TODOS = 50

_FROM_HOST = ("API Error", "You've hit your", "Prompt is too long", "No response requested")
_DECISION = re.compile(r'"([^"]{1,500})"="([^"]{1,500})"')


@dataclass
class TaskState:
    process: str = ""  # the host's process id, which outlasts /clear
    later: list[str] = field(default_factory=list)  # the latest prompts
    answers: list[str] = field(default_factory=list)  # a digest for each of the last of those; empty if it got none
    goal: str = ""  # the latest full request, once it has left them
    plan: str = ""  # a digest of the one that was accepted last
    plan_age: int = 0  # in prompts
    decisions: list[str] = field(default_factory=list)  # the user's answers to the agent's forms
    origins: list[str] = field(default_factory=list)  # all that the agent has been shown, and so may quote
    traced_at: float = 0  # up to when those hold the files that it touched
    is_withheld: bool = False  # some of its words were not kept, since one of those is hidden
    todos: dict[str, tuple[str, str]] = field(default_factory=dict)  # text and status, by id
    failed_command: str = ""
    failure: str = ""
    failure_age: int = 0  # in prompts
    failure_origins: list[str] = field(default_factory=list)

    def asked(self, query: Query, command: str = "") -> None:
        """`command` is the slash command that the prompt began with."""
        prompt = brief(f"{command} {query.text}", PROMPT_CHARS)
        is_sent_again = self.answers[-1:] == [""] and self.later[-1] == prompt
        if not prompt or is_sent_again:
            return
        self._age()
        if len(query.text) > PLAN_CHARS and query.text.count("\n#") > 1:  # a plan that was accepted in another window
            self.accepted(query.text.partition("\n")[2] if query.first_line.endswith(":") else query.text)
            prompt = brief(query.first_line, PROMPT_CHARS)
        oldest = self.later[0] if len(self.later) == MAX_LATER else ""
        self.later = [*self.later, prompt][-MAX_LATER:]
        self.answers = [*self.answers, ""][-MAX_LATER:]
        if any(len(each) >= REQUEST_CHARS for each in self.later):
            self.goal = ""
        elif len(oldest) >= REQUEST_CHARS or (not self.goal and subject_words(parse_query(oldest))):
            self.goal = oldest

    def was_shown(self, origins: Iterable[str]) -> None:
        self.origins = sorted({*self.origins, *origins})

    def answered(self, text: str) -> None:
        """The agent may stop several times for one prompt, as its background tasks end."""
        if text and self.answers and not text.startswith(_FROM_HOST):
            earlier = self.answers[-1] if len(text) < ANSWER_CHARS // 4 else ""
            self.answers[-1] = digest.of_answer(f"{earlier}\n{text}", ANSWER_CHARS)

    def accepted(self, plan: str) -> None:
        self.plan = digest.of_plan(plan, PLAN_CHARS)
        self.plan_age = 0

    def decided(self, reply: str) -> None:
        """Note the user's answers to a form, which come as `"question"="answer"`."""
        if pairs := _DECISION.findall(reply[:OUTPUT_CHARS]):
            text = "; ".join(f"{brief(question, DECISION_CHARS // 3)} {answer}" for question, answer in pairs)
            self.decisions = [*self.decisions, brief(text, DECISION_CHARS)][-MAX_DECISIONS:]
            self.plan_age = 0

    def without_the_agents_words(self) -> "TaskState":
        return replace(self, answers=[], plan="", decisions=[], is_withheld=True)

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

    def _age(self) -> None:
        self.plan_age += 1
        self.failure_age += 1
        if self.failure_age > FAILURE_PROMPTS:
            self.failed_command = self.failure = ""
        if self.plan_age > PLAN_PROMPTS:
            self.plan = ""
            self.decisions = []

    def _fail(self, event: ToolFinished, root: Path) -> None:
        script = event.call.text
        cwd = str(event.place.cwd)
        if all(purpose_of(command).only_looks for command in commands_in(script, cwd)):
            return  # a search that finds nothing fails too
        # As for a note: nothing from a command that shows files, and only the lines that tell of the error.
        output = event.result.output if deserves_note(script, cwd) else ""
        self.failed_command = brief(script, 200)
        self.failure_age = 0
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
