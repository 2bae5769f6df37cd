"""Finding an event's project, and passing the event to what handles it."""

import contextlib
import os
import time
from dataclasses import replace
from pathlib import Path

from ctxroute.agents.claude.window import context_tokens
from ctxroute.agents.events import (
    Action,
    Event,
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
from ctxroute.repo.project import marked_root
from ctxroute.text.query import Query, is_from_host, parse_query
from ctxroute.text.wrapper import wrap
from ctxrouted.engine import choice
from ctxrouted.engine.context import EventContext
from ctxrouted.engine.projects import Projects
from ctxrouted.engine.routing import NotReady
from ctxrouted.engine.sessions import Session, Sessions
from ctxrouted.handlers import callers, subagents, working_set
from ctxrouted.handlers.continuity import handler as keeper
from ctxrouted.handlers.guardrails.host import Host
from ctxrouted.handlers.prompts import on_prompt
from ctxrouted.memory import journal
from ctxrouted.memory.activity import Kind
from ctxrouted.memory.learning import learn_from_tool

_CALLBACKS = {
    SessionStarted: "on_session_start",
    ToolStarting: "before_tool",
    ToolFinished: "after_tool",
    ToolsFinished: "after_tools",
    Stopped: "on_stop",
}


class Dispatcher:
    def __init__(self, projects: Projects) -> None:
        self.sessions = Sessions()
        self.plugins = Host(projects)
        self._projects = projects

    def respond(self, event: Event) -> Reply:
        if switches.why_off(None) or (isinstance(event, PromptSubmitted) and is_from_host(event.prompt)):
            return Reply()
        session = self.sessions.of(event.session)
        with session.lock:
            query = parse_query(event.prompt) if isinstance(event, PromptSubmitted) else None
            session.heard(event)
            event = replace(event, turn=event.turn or session.turn)
            rewound = self._follow_window(session, event)
            root = self._root(session, event, query)
            if switches.why_off(root):
                return Reply()
            scene = EventContext(self._projects, session, event, root) if root else None
            if query and isinstance(event, PromptSubmitted):
                return self._on_prompt(session, scene, event, query)
            return self._on_other(session, scene, event, rewound)

    def _on_other(self, session: Session, scene: EventContext | None, event: Event, rewound: bool) -> Reply:
        replies = [keeper.on_start(scene, event)] if scene and isinstance(event, SessionStarted) else []
        with contextlib.suppress(NotReady):
            replies.append(Reply(_context_for(scene, rewound) if scene else ""))
        if isinstance(event, Stopped | ToolsFinished) and not event.agent:
            replies.append(keeper.fill_warning(self._projects.memory.store, session, event, time.time()))
        if callback := _CALLBACKS.get(type(event)):
            replies.append(self.plugins.call(callback, event, session, scene))
        return Reply.joined(replies)

    def _on_prompt(self, session: Session, scene: EventContext | None, event: PromptSubmitted, query: Query) -> Reply:
        if scene and (handing_over := keeper.on_prompt(scene, event, query)):
            return handing_over
        before = self.plugins.call("before_prompt", event, session, scene)
        if before.deny:
            return before
        own, sent = (
            on_prompt(scene, event, parse_query(before.query) if before.query else query) if scene else (Reply(), ())
        )
        session.routed = sent or session.routed
        after = self.plugins.call("after_prompt", event, session, scene, sent)
        warning = keeper.fill_warning(self._projects.memory.store, session, event, time.time())
        return Reply.joined([own, before, warning, replace(after, deny="")])

    def _follow_window(self, session: Session, event: Event) -> bool:
        """Forget what has left the agent's context. True if a rewind took it."""
        if isinstance(event, SessionStarted) and event.source in ("compact", "clear"):
            self._projects.memory.drop_from_window(event.session, event.agent)
        if (
            event.agent
            or not isinstance(event, PromptSubmitted | ToolFinished)
            or not (turns := session.rewound(event))
        ):
            return False
        self._projects.memory.drop_from_window(event.session, "", turns)
        return True

    def _root(self, session: Session, event: Event, query: Query | None) -> Path | None:
        place = event.place
        if marked := place.cwd.is_absolute() and os.path.isdir(place.cwd) and marked_root(place.cwd, place.start):
            return marked
        if session.root or not os.path.isdir(place.cwd):
            return session.root
        if not (roots := choice.candidates_below(self._projects, place.start or place.cwd, query)):
            return place.root()
        if query is None:
            for root in roots if isinstance(event, SessionStarted) else ():
                self._projects.open(root)
            return None
        session.root = choice.choose(self._projects, roots, query, place)
        # A folder may also hold repositories that are not known yet. Those are found by indexing it as a whole.
        return session.root or (place.root() if _holds_unknown(place.cwd, roots) else None)


def _holds_unknown(folder: Path, known: list[Path]) -> bool:
    return any(git.parent.resolve() not in known for git in folder.glob("*/.git"))


def _context_for(scene: EventContext, rewound: bool) -> str:
    match event := scene.event:
        case SessionStarted():
            scene.projects.open(scene.root)
            return working_set.restore(scene) if event.source == "compact" and not scene.is_held_out else ""
        case ToolStarting() if event.call.action == Action.DELEGATE:
            scene.session.delegated[event.call.id] = event.call
        case Stopped():
            journal.note_context(
                scene.projects.memory.store, event, context_tokens(scene.session.status, event.transcript)
            )
        case SubagentStarted():
            return subagents.on_start(scene, event)
        case ToolFinished():
            return _after_tool(scene, event, rewound)
    return ""


def _after_tool(scene: EventContext, event: ToolFinished, rewound: bool) -> str:
    scene.projects.open(scene.root)
    keeper.on_tool(scene, event)
    journal.count_call(scene.projects.memory.store, event)
    accesses = learn_from_tool(scene.projects.memory, scene.root, event, scene.now)
    if rewound:  # a rewind shows in the transcript only after the next prompt, which so got less than it should have
        return scene.route(parse_query(scene.session.prompt)).packed.text
    edited = accesses[0].path if accesses and accesses[0].kind == Kind.EDIT else None
    return subagents.brief_late(scene) or wrap(callers.after_edit(scene, event, edited) if edited else [])
