"""What is known of a running conversation apart from any one project. It is cheap to lose."""

import threading
import uuid
from collections import OrderedDict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ctxroute.agents.claude.status import Status
from ctxroute.agents.claude.transcript import Branches
from ctxroute.agents.events import Event, PromptSubmitted, SessionStarted, ToolCall
from ctxroute.deadline import Lock

MAX_SESSIONS = 200


@dataclass
class Session:
    lock: Lock = field(default_factory=Lock)
    root: Path | None = None  # the project that was picked for a conversation begun above several
    started: bool = False  # its start, or a prompt, has been heard of
    model: str = ""
    window: int = 0
    prompt: str = ""
    turn: str = ""  # stands in where the agent gives prompts no id
    told: set[str] = field(default_factory=set)  # notices that the person has had
    delegated: dict[str, ToolCall] = field(default_factory=dict)  # by id: tasks that no subagent is matched with yet
    unbriefed: set[str] = field(default_factory=set)  # subagents whose task was not known when they started
    branches: Branches | None = None
    states: dict[tuple[str, str], dict[str, Any]] = field(default_factory=dict)  # by plugin and agent
    status: Status | None = None  # as the status line last had it
    routed: tuple[str, ...] = ()  # the files of the latest prompt that got any

    def heard(self, event: Event) -> None:
        if not event.agent:
            self.model, self.window = event.model or self.model, event.window or self.window
        if isinstance(event, SessionStarted):
            self.started, self.status = True, None
        elif isinstance(event, PromptSubmitted):
            self.prompt, self.turn = event.prompt, event.turn or uuid.uuid4().hex

    def state(self, owner: str, agent: str) -> dict[str, Any]:
        return self.states.setdefault((owner, agent), {})

    def rewound(self, event: Event) -> list[str]:
        if event.transcript and self.branches is None:
            self.branches = Branches(event.transcript)
        return self.branches.abandoned() if self.branches else []

    def once(self, notices: tuple[str, ...]) -> str:
        new = [notice for notice in notices if notice not in self.told]
        self.told.update(new)
        return "\n".join(f"ctxroute: {notice}" for notice in new)


class Sessions:
    def __init__(self) -> None:
        self._sessions: OrderedDict[str, Session] = OrderedDict()
        self._lock = threading.Lock()

    def of(self, name: str) -> Session:
        with self._lock:
            session = self._sessions.setdefault(name, Session())
            self._sessions.move_to_end(name)
            if len(self._sessions) > MAX_SESSIONS:
                self._sessions.popitem(last=False)
            return session
