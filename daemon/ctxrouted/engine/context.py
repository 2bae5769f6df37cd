"""An event, with the project and the conversation that it belongs to. Each handler gets the same one."""

import time
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ctxroute import deadline
from ctxroute.agents.events import Event
from ctxroute.config.settings import load_settings
from ctxroute.text.query import Query
from ctxrouted.engine.project import Project
from ctxrouted.engine.routing import Request, Routed
from ctxrouted.engine.sessions import Session
from ctxrouted.memory.activity import Access
from ctxrouted.memory.conversation import Conversation
from ctxrouted.memory.notes.note import Note
from ctxrouted.memory.seen import marker
from ctxrouted.pack.packer import Packed


@dataclass
class EventContext:
    project: Project
    session: Session
    event: Event
    now: float = field(default_factory=time.time)
    rewound: bool = False  # this event is the first to show that turns were taken back
    # What earlier handlers leave for later ones.
    accesses: list[Access] = field(default_factory=list)  # the files that a tool call used
    routed_paths: tuple[str, ...] = ()  # the files that a prompt was sent

    @cached_property
    def conversation(self) -> Conversation:
        return self.project.memory.conversation(self.event.session, self.event.agent)

    @cached_property
    def is_held_out(self) -> bool:
        return load_settings().holds_out(self.event.session)

    def state(self, owner: str) -> dict[str, Any]:
        """A handler's own values for this agent in this conversation."""
        return self.session.state(owner, self.event.agent)

    def route(self, query: Query, note: Note | None = None) -> Routed | None:
        """Route a prompt for this agent, and note that the agent now has the result. None if it is held out."""
        if self.is_held_out:
            return None
        routed = self.project.route(Request(query, self.conversation, (note.text,) if note else (), self.now))
        self.mark_sent(routed.packed, note)
        return routed

    def recall_note(self, text: str) -> Note | None:
        """The note that bears on this text, unless the agent has it already."""
        note = self.project.notebook.recall(self.project.visibility, self.event.session, text, self.now)
        return None if note is None or self.conversation.seen.holds("", marker("note", note.id)) else note

    def mark_sent(self, packed: Packed, note: Note | None = None) -> None:
        """Note that the agent has this text, unless the hook has given up waiting for it."""
        if deadline.has_passed():
            return
        if note:
            self.see("", marker("note", note.id))
        for path, hashes in packed.seen.items():
            self.see(path, hashes)

    def see(self, path: str, hashes: list[int]) -> None:
        with self.project.memory.lock:
            self.conversation.see(path, hashes, self.event.turn, self.now)
