"""Answering a prompt, and learning from it."""

import time

from ctxroute.agents.events import PromptSubmitted, Reply
from ctxroute.repo.sources import Reader, decode
from ctxroute.text.query import Query
from ctxrouted.engine.context import EventContext
from ctxrouted.engine.routing import Routed
from ctxrouted.memory import journal
from ctxrouted.memory.activity import Access, Kind

ATTACHED_LINES = 2000  # the host attaches no more of a file than this


def on_prompt(scene: EventContext, event: PromptSubmitted, query: Query) -> tuple[Reply, tuple[str, ...]]:
    """The reply, and the files that it shows or names."""
    store = scene.projects.memory.store
    scene.session.delegated.clear()
    scene.session.unbriefed.clear()
    journal.begin_effort(store, scene.root, event, scene.is_held_out, scene.now)
    try:
        routed = scene.route(query, scene.recalled_note(query.text))  # or `NotReady`, and the hook searches by itself
    finally:
        # After routing, which must see the topics as they were.
        scene.memory.begin_turn(event.session, event.turn, query, scene.now)
    scene.memory.record(event.session, event.agent, event.turn, _mentions(scene, routed), scene.now)
    if not scene.is_too_late:
        journal.record_turn(store, event, query.text, routed, scene.now, time.time() - scene.now)
    problems = (*routed.problems, *filter(None, [store.problem]))
    return Reply(routed.packed.text, scene.session.once(problems)), tuple(routed.packed.tiers)


def _mentions(scene: EventContext, routed: Routed) -> list[Access]:
    """The files and the function that the person named. What ctxroute merely guessed warms nothing."""
    accesses = []
    for found in routed.ranking.named:
        path, line = routed.snapshot.at(found.slot).path, found.mention.line
        if found.mention.attached:
            lines = decode(Reader(scene.root).read_any(path) or b"").split("\n")[:ATTACHED_LINES]
            accesses.append(Access(path, Kind.READ, shown="" if line else "\n".join(lines)))
        accesses.append(Access(path, Kind.MENTION, line, line))
    named = [span for span in routed.ranking.spans if span.named][:1]
    return accesses + [Access(span.file.path, Kind.MENTION, span.start, span.end) for span in named]
