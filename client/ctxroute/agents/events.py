"""What happens in a conversation, whichever agent reports it, and what ctxroute answers."""

import os
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from ctxroute.repo.project import find_root


@dataclass(frozen=True)
class Place:
    """Where a conversation runs."""

    cwd: Path
    start: Path | None  # where the agent was started
    agent_config: Path  # holds the user's deny rules
    process: str = ""  # the agent's process id
    compact_window: int = 0  # in tokens, if the agent's environment sets one

    @staticmethod
    def nowhere(root: Path) -> "Place":
        """In the project, with none of the user's own settings."""
        return Place(root, None, Path(os.devnull))

    def root(self) -> Path | None:
        return find_root(self.cwd, self.start)


class Action(StrEnum):
    READ = "read"
    EDIT = "edit"
    WRITE = "write"
    SEARCH = "search"
    SHELL = "shell"
    DELEGATE = "delegate"
    PLAN = "plan"
    PROPOSE = "propose"  # a plan, for the person to accept
    ASK = "ask"  # a question to the person
    OTHER = "other"


@dataclass(frozen=True)
class Todo:
    """Empty fields are those that a call leaves as they are."""

    id: str
    text: str
    status: str


@dataclass(frozen=True)
class ToolCall:
    id: str
    tool: str  # the agent's own name for it
    action: Action
    path: Path | None = None  # absolute
    text: str = ""  # the command, the pattern, the new content, a subagent's task, or a proposed plan
    replaces: str = ""  # the text that an edit takes out
    agent_type: str = ""  # of the subagent to start
    todos: tuple[Todo, ...] = ()
    replaces_todos: bool = False  # they are the whole list


@dataclass(frozen=True)
class ToolResult:
    output: str = ""
    failed: bool = False
    lines: tuple[tuple[int, int], ...] = ()  # the ranges that were read, or that now hold an edit
    before: str | None = None  # the whole file before an edit
    created: str = ""  # the id of a new to-do


@dataclass(frozen=True, kw_only=True)
class Event:
    name: str  # the agent's own name for it, which the reply must repeat
    place: Place
    session: str
    agent: str = ""  # a subagent's id
    turn: str = ""  # the id of the prompt that is being worked on
    transcript: Path | None = None
    deadline: float = float("inf")  # when the hook stops waiting, by `os.times().elapsed`
    model: str = ""
    window: int = 0  # the model's, in tokens
    parts: int = 1  # how many hooks the host runs for this event, each of which carries one context


@dataclass(frozen=True, kw_only=True)
class SessionStarted(Event):
    source: str  # startup, resume, clear, compact or fork


@dataclass(frozen=True, kw_only=True)
class PromptSubmitted(Event):
    prompt: str


@dataclass(frozen=True, kw_only=True)
class ToolStarting(Event):
    call: ToolCall


@dataclass(frozen=True, kw_only=True)
class ToolFinished(Event):
    call: ToolCall
    result: ToolResult


@dataclass(frozen=True, kw_only=True)
class SubagentStarted(Event):
    agent_type: str


@dataclass(frozen=True, kw_only=True)
class ToolsFinished(Event):
    """A batch of calls, each with the text that the model gets for it."""

    calls: tuple[tuple[ToolCall, ToolResult], ...]


@dataclass(frozen=True, kw_only=True)
class Stopped(Event):
    answer: str = ""  # the agent's last message


@dataclass(frozen=True)
class Reply:
    context: str = ""  # for the model
    notice: str = ""  # for the person
    deny: str = ""  # the reason to refuse a tool call, or to halt a prompt
    ask: str = ""  # the reason to ask the person before a tool call
    query: str = ""  # to route in place of the prompt
    about: str = ""  # a line for the plugin's log, in place of the first line of the text
    format: bool = False  # the hook is to run the project's formatter on the edited file
    more: tuple[str, ...] = ()  # the contexts for hooks 2 and up, which reach the model in any order

    def is_well_formed(self) -> bool:
        """Whether a plugin may give this reply. The further parts are not for plugins to fill."""
        return self.more == () and all(isinstance(getattr(self, name), str) for name in _TEXTS)

    def split(self, parts: int) -> "list[Reply]":
        """One reply for each of so many hooks. Contexts that no hook is left for are dropped."""
        contexts = () if self.deny else self.more
        replies = [replace(self, more=()), *map(Reply, contexts)]
        padding = [Reply()] * parts
        return (replies + padding)[:parts]

    @staticmethod
    def joined(replies: "list[Reply]") -> "Reply":
        texts: dict[str, Any] = {
            name: "\n\n".join(filter(None, (getattr(r, name) for r in replies))) for name in _TEXTS
        }
        more = tuple(context for reply in replies for context in reply.more)
        return Reply(**texts, format=any(reply.format for reply in replies), more=more)


_TEXTS = ("context", "notice", "deny", "ask", "query", "about")
