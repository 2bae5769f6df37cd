"""Answering a prompt, and learning from it."""

from ctxroute.agents.events import PromptSubmitted, Reply
from ctxroute.query import Query
from ctxroute.sources import Reader, decode
from ctxrouted.memory.activity import Access, Kind
from ctxrouted.memory.seen import marker
from ctxrouted.responder.scene import Scene
from ctxrouted.routing import Routed

ATTACHED_LINES = 2000  # the host attaches no more of a file than this


def on_prompt(scene: Scene, event: PromptSubmitted, query: Query) -> Reply:
    scene.session.delegated.clear()
    try:
        routed = scene.route(query, _recalled_note(scene, query))
    finally:
        # After routing, which must see the topics as they were; and even if the index is not ready.
        scene.memory.begin_turn(event.session, event.turn, query, scene.now)
    scene.memory.record(event.session, event.agent, event.turn, _mentions(scene, routed), scene.now)
    store = scene.projects.memory.store
    return Reply(routed.packed.text, scene.session.once((*routed.problems, *filter(None, [store.problem]))))


def _recalled_note(scene: Scene, query: Query) -> tuple[str, ...]:
    note = scene.projects.memory.notebook.recall(
        scene.root, scene.event.session, query.text, scene.now, scene.denied.covers
    )
    if note is None or scene.conversation.seen.holds("", marker("note", note.id)):
        return ()
    scene.see("", marker("note", note.id))
    return (note.text,)


def _mentions(scene: Scene, routed: Routed) -> list[Access]:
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
