"""An event, with the project and the conversation that it belongs to. Each handler gets the same one."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ctxroute import deadline
from ctxroute.agents.events import Event, Reply
from ctxroute.config.settings import load_settings
from ctxroute.text.query import Query
from ctxrouted.engine.facts.facts import Fact
from ctxrouted.engine.project import Project
from ctxrouted.engine.routing import Request, Routed
from ctxrouted.engine.sessions import Session
from ctxrouted.memory.activity import Access
from ctxrouted.memory.conversation import Conversation
from ctxrouted.memory.notes.note import Note
from ctxrouted.memory.seen import marker
from ctxrouted.memory.trail import with_request
from ctxrouted.pack.budget import MAX_PARTS, PART_CHARS, SPARE_CHARS
from ctxrouted.pack.packer import Packed
from ctxrouted.rank.match import Match
from ctxrouted.rank.situation import Round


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
        """Bet on a new request to this agent, and note that it now has the result. None if it is held out."""
        if self.is_held_out:
            return None
        conversation = self.conversation
        request = Request(query, conversation, conversation.trail, remarks=(note.text,) if note else ())
        conversation.begin_turn(self.event.turn, query)
        conversation.trail = with_request(conversation.trail, query, Match())  # this stands if there is no index yet
        return self._bet(request, note)

    def route_on(self, looked: Round) -> Routed | None:
        """The same after a round of look-ups."""
        if self.is_held_out:
            return None
        conversation = self.conversation
        return self._bet(Request(conversation.request, conversation, conversation.trail, looked))

    def reply(self, routed: Routed | None) -> Reply:
        """The result, dealt to the event's hooks. The first gets the shortest text, since others add to that one."""
        texts = [*routed.packed.texts] if routed else []
        if texts and len(texts[0]) > PART_CHARS - SPARE_CHARS:
            texts = sorted(texts + [""] * (self.event.parts - len(texts)), key=len)
        return Reply(texts[0], more=tuple(texts[1:])) if texts else Reply()

    def recall_note(self, text: str) -> Note | None:
        """The note that bears on this text, unless the agent has it already."""
        note = self.project.notebook.recall(self.project.visibility, self.event.session, text, self.now)
        return None if note is None or self.conversation.seen.holds("", marker("note", note.id)) else note

    def mark_sent(self, packed: Packed, note: Note | None = None, facts: Sequence[Fact] = ()) -> None:
        """Note that the agent has this text, unless the hook has given up waiting for it."""
        if deadline.has_passed() or not packed.texts:
            return
        if note:
            self.see("", marker("note", note.id))
        for fact in facts:
            self.see("", fact.marker)
        for path, hashes in packed.seen.items():
            self.see(path, hashes)

    def see(self, path: str, hashes: list[int]) -> None:
        with self.project.memory.lock:
            self.conversation.see(path, hashes, self.event.turn, self.now)

    def _bet(self, request: Request, note: Note | None = None) -> Routed:
        routed = self.project.route(replace(request, parts=min(self.event.parts, MAX_PARTS), now=self.now))
        self.conversation.trail = routed.situation.trail
        self.mark_sent(routed.packed, note, routed.facts)
        return routed
