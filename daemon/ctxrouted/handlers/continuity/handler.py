"""Continuity's part in each event."""

import re

from ctxroute.agents.claude.window import fill
from ctxroute.agents.events import Action, Event, PromptSubmitted, Reply, SessionStarted, ToolFinished
from ctxroute.config import switches
from ctxroute.config.settings import load_settings
from ctxroute.errors import CtxrouteError
from ctxroute.install.claude_command import is_foreign
from ctxroute.text.query import Query
from ctxroute.text.wrapper import wrap
from ctxrouted.engine.context import EventContext
from ctxrouted.engine.sessions import Session
from ctxrouted.handlers.continuity import handoff
from ctxrouted.handlers.continuity.orientation import orientation, spec_in_work, with_open_tasks
from ctxrouted.memory.store import Store
from ctxrouted.memory.task_state import Thread, load_thread, save_thread

WELCOME = "ctxroute is on here: prompts now bring the code that they are about. `ctxroute off --project` stops it."
RECEIVED = "ctxroute: this conversation has received the handoff from your last one."

_HANDOFF = re.compile(r"/(ctxroute:)?handoff(?:\s+(.*))?", re.DOTALL)


def on_start(scene: EventContext, event: SessionStarted) -> Reply:
    if event.source == "compact":
        spec = spec_in_work(scene, _thread(scene))
        return Reply(wrap([with_open_tasks(spec)] if spec and spec.open_tasks else []))
    if event.source not in ("startup", "clear"):
        return Reply()
    if text := handoff.claim(scene, event.source):
        return Reply(text, RECEIVED)
    return Reply(orientation(scene), _welcome(scene))


def on_prompt(scene: EventContext, event: PromptSubmitted, query: Query) -> Reply | None:
    """A reply if the prompt is /handoff, or is to get one in place of code."""
    command = _HANDOFF.fullmatch(event.prompt.strip())
    if command and (command[1] or not any(map(is_foreign, (event.place.agent_config, scene.root / ".claude")))):
        try:
            text = handoff.save(scene, command[2] or "")
        except CtxrouteError as error:
            return Reply(deny=f"ctxroute: {error}.")
        return Reply(
            deny=f"Handoff saved. Run /clear, or start anew here within 12 hours, and it goes on from this:\n\n{text}"
        )
    # The daemon may have been down as this conversation started. The host has no transcript before the first prompt.
    missed_start = not scene.session.started and event.transcript is not None and not event.transcript.exists()
    text, scene.session.started = handoff.claim(scene, "startup") if missed_start else "", True
    thread = _thread(scene)
    thread.asked(query)
    _save(scene, thread)
    return Reply(text, RECEIVED) if text else None


def on_tool(scene: EventContext, event: ToolFinished) -> None:
    if not event.agent and event.call.action in (Action.SHELL, Action.PLAN):
        thread = _thread(scene)
        thread.worked(event)
        _save(scene, thread)


def fill_warning(store: Store, session: Session, event: Event, now: float) -> Reply:
    """Once per window: the mark is kept with what the agent has seen, which compaction erases."""
    share = fill(session.status, event.transcript, event.place, session.model, session.window)
    if share is None or 100 * share < load_settings().warn_at_percent:
        return Reply()
    if store.run("SELECT 1 FROM seen WHERE session = ? AND agent = '' AND project = ''", event.session):
        return Reply()
    store.run("INSERT INTO seen VALUES ('', ?, ?, '', ?, '', x'')", now, event.session, event.turn)
    advice = "To go on in a fresh window without explaining again, run /handoff and then /clear."
    return Reply(notice=f"ctxroute: the context is {min(share, 1):.0%} of the way to being compacted. {advice}")


def _welcome(scene: EventContext) -> str:
    if switches.welcomed(scene.root).is_set():
        return ""
    try:
        switches.welcomed(scene.root).set(True)
    except OSError:  # it would be said every time
        return ""
    return WELCOME


def _thread(scene: EventContext) -> Thread:
    return load_thread(scene.projects.memory.store, scene.root, scene.event.session) or Thread()


def _save(scene: EventContext, thread: Thread) -> None:
    thread.process = scene.event.place.process
    save_thread(scene.projects.memory.store, scene.root, scene.event.session, thread, scene.now)
