"""An event, with the project and the conversation that it belongs to."""

import os
import time
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ctxroute.agents.events import Event
from ctxroute.config.settings import load_settings
from ctxroute.errors import CtxrouteError
from ctxroute.privacy.deny import DenyRules, deny_rules
from ctxroute.privacy.sensitive import is_sensitive
from ctxroute.repo.listing import own_rules
from ctxroute.repo.patterns import Patterns
from ctxroute.text.query import Query
from ctxrouted.engine.projects import Projects
from ctxrouted.engine.routing import Request, Routed, route
from ctxrouted.engine.sessions import Session
from ctxrouted.index.live import LiveIndex
from ctxrouted.memory.conversation import Conversation
from ctxrouted.memory.notes.notebook import Recalled
from ctxrouted.memory.project import ProjectMemory
from ctxrouted.memory.seen import marker
from ctxrouted.pack.packer import Packed
from ctxrouted.rank.ranking import Ranking


@dataclass
class EventContext:
    projects: Projects
    session: Session
    event: Event
    root: Path
    now: float = field(default_factory=time.time)

    @cached_property
    def index(self) -> LiveIndex:
        return self.projects.open(self.root)

    @cached_property
    def memory(self) -> ProjectMemory:
        return self.projects.memory.of(self.root)

    @cached_property
    def conversation(self) -> Conversation:
        return self.memory.conversation(self.event.session, self.event.agent)

    @cached_property
    def denied(self) -> DenyRules:
        return deny_rules(self.root, self.event.place.start, self.event.place.agent_config)

    @cached_property
    def is_held_out(self) -> bool:
        return load_settings().holds_out(self.event.session)

    def is_hidden(self, path: str) -> bool:
        """For a path that does not come from the index, which holds no excluded or sensitive file."""
        return is_sensitive(path) or self._excluded.matches(path) or self.denied.covers(path)

    @cached_property
    def _excluded(self) -> Patterns:
        try:
            return own_rules(self.root)
        except CtxrouteError:
            return Patterns(["*"])

    @property
    def is_too_late(self) -> bool:
        """Whether the hook has given up waiting, so that nothing said now would arrive."""
        return os.times().elapsed > self.event.deadline

    def route(self, query: Query, note: Recalled | None = None) -> Routed:
        """Route a prompt for this agent, and note that the agent now has the result."""
        if self.is_held_out:
            return Routed(self.index.builder.snapshot, None, Ranking(), Packed(), ())
        remarks = (note.text,) if note else ()
        routed = route(self.index, Request(query, self.event.place, self.memory, self.conversation, remarks, self.now))
        self.sent(routed.packed, note)
        return routed

    def recalled_note(self, text: str) -> Recalled | None:
        """The note that bears on this text, unless the agent has it already."""
        note = self.projects.memory.notebook.recall(self.root, self.event.session, text, self.now, self.denied.covers)
        return None if note is None or self.conversation.seen.holds("", marker("note", note.id)) else note

    def sent(self, packed: Packed, note: Recalled | None = None) -> None:
        if self.is_too_late:
            return
        if note:
            self.see("", marker("note", note.id))
        for path, hashes in packed.seen.items():
            self.see(path, hashes)

    def see(self, path: str, hashes: list[int]) -> None:
        with self.memory.lock:
            self.conversation.see(path, hashes, self.event.turn, self.now)
