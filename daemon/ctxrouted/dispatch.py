"""An event goes to each handler and plugin in turn, and their replies come back as one."""

import logging
import uuid
from dataclasses import replace

from ctxroute import deadline
from ctxroute.agents.events import (
    Event,
    Place,
    PromptSubmitted,
    Reply,
    SessionStarted,
    Stopped,
    SubagentStarted,
    ToolFinished,
    ToolsFinished,
    ToolStarting,
)
from ctxroute.config import switches
from ctxroute.text.query import Query, is_from_host, parse_query
from ctxrouted.engine.choice import root_for
from ctxrouted.engine.context import EventContext
from ctxrouted.engine.engine import Engine
from ctxrouted.engine.project import NotReady, Project
from ctxrouted.engine.sessions import Session
from ctxrouted.handlers import prompts
from ctxrouted.handlers.callers import Callers
from ctxrouted.handlers.continuity.handler import Continuity, intercept_prompt
from ctxrouted.handlers.guardrails.host import Host
from ctxrouted.handlers.learning import Learning
from ctxrouted.handlers.lookups import Lookups
from ctxrouted.handlers.subagents import Subagents
from ctxrouted.handlers.working_set import WorkingSet
from ctxrouted.pack.budget import MAX_PARTS

# In the order in which they are called. The plugins follow.
HANDLERS = (Learning(), Continuity(), WorkingSet(), Subagents(), Lookups(), Callers())

_CALLBACKS = {
    SessionStarted: "on_session_start",
    SubagentStarted: "on_subagent_start",
    ToolStarting: "before_tool",
    ToolFinished: "after_tool",
    ToolsFinished: "after_tools",
    Stopped: "on_stop",
}

log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, engine: Engine) -> None:
        self.plugins = Host(engine.memory.store)
        self._engine = engine

    def respond(self, event: Event) -> Reply:
        """The reply to an event. Raises `NotReady` if the hook had better answer by itself."""
        if switches.why_off(None) or (isinstance(event, PromptSubmitted) and is_from_host(event.prompt)):
            return Reply()
        session = self._engine.sessions.of(event.session)
        try:
            with deadline.until(event.deadline), session.lock:
                return self._respond(session, event)
        except TimeoutError as error:
            raise NotReady(str(error)) from error

    def say(self, place: Place, session: str, prompt: str) -> str:
        """The context for a prompt that a program sends in a conversation of its own."""
        event = PromptSubmitted(
            name="", place=place, session=session, turn=uuid.uuid4().hex, prompt=prompt, parts=MAX_PARTS
        )
        reply = self.respond(event)
        return "\n".join(filter(None, [reply.context, *reply.more]))

    def _respond(self, session: Session, event: Event) -> Reply:
        query = parse_query(event.prompt) if isinstance(event, PromptSubmitted) else None
        session.heard(event)
        event = replace(event, turn=event.turn or session.turn)
        rewound = self._follow_window(session, event)
        root = root_for(self._engine, session, event, query)
        if switches.why_off(root):
            return Reply()
        context = None
        if root:
            context = EventContext(Project(self._engine, root, event.place), session, event, rewound=rewound)
        if query and isinstance(event, PromptSubmitted):
            return self._respond_to_prompt(session, context, event, query)
        return self._call(_CALLBACKS[type(event)], session, context, event)

    def _respond_to_prompt(
        self, session: Session, context: EventContext | None, event: PromptSubmitted, query: Query
    ) -> Reply:
        if context and (instead := intercept_prompt(event, context, query)):
            return instead
        before = self._call("before_prompt", session, context, event)
        if before.deny:
            return before
        query = parse_query(before.query) if before.query else query
        routed = prompts.answer(event, context, query) if context else Reply()
        after = self._call("after_prompt", session, context, event)
        return Reply.joined([routed, before, replace(after, deny="")])

    def _call(self, callback: str, session: Session, context: EventContext | None, event: Event) -> Reply:
        """The joined replies of all that have this callback. One that fails or runs out of time costs only its own."""
        replies = []
        for handler in HANDLERS if context else ():
            try:
                replies.append(getattr(handler, callback)(event, context) or Reply())
            except (NotReady, TimeoutError):
                continue
            except Exception:
                log.exception("%s.%s failed", type(handler).__name__, callback)
        return Reply.joined([*replies, self.plugins.call(callback, event, session, context)])

    def _follow_window(self, session: Session, event: Event) -> bool:
        """Forget what has left the agent's context. True if a rewind took it."""
        memory = self._engine.memory
        if isinstance(event, SessionStarted) and event.source in ("compact", "clear"):
            memory.drop_from_window(event.session, event.agent)
        if event.agent or not isinstance(event, PromptSubmitted | ToolFinished):
            return False
        if turns := session.rewound(event):
            memory.drop_from_window(event.session, "", turns)
        return bool(turns)
