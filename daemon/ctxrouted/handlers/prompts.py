"""Answering a prompt, and learning from it."""

import time
from dataclasses import replace

import msgspec

from ctxroute import deadline
from ctxroute.agents.events import PromptSubmitted, Reply
from ctxroute.privacy.brief import brief
from ctxroute.privacy.origins import known
from ctxroute.text.query import Query
from ctxrouted.engine.context import EventContext
from ctxrouted.engine.explain import explained_files
from ctxrouted.engine.routing import Routed
from ctxrouted.memory import efforts, journal
from ctxrouted.memory.activity import Access, Kind
from ctxrouted.memory.notes.note import Note

ATTACHED_LINES = 2000  # the host attaches no more of a file than this
JOURNAL_PROMPT_CHARS = 300
JOURNAL_FILES = 8


def answer(event: PromptSubmitted, context: EventContext, query: Query) -> Reply:
    """The code for a prompt. Raises `NotReady` if there is no index, and the hook then searches by itself."""
    project = context.project
    efforts.begin(project.store, project.root, event, context.is_held_out, context.now)
    try:
        note = context.recall_note(query.text)
        routed = context.route(query, note)
    finally:
        # After routing, which must see the topics as they were.
        project.memory.begin_turn(event.session, event.turn, query, context.now)
    if not deadline.has_passed():
        journal.add(project.store, _journal_entry(context, query, routed, note))
    if routed is None:
        return Reply()
    project.memory.record(event.session, event.agent, event.turn, _mentions(routed), context.now)
    context.routed_paths = routed.paths
    context.session.routed = context.routed_paths or context.session.routed
    problems = (*routed.problems, *filter(None, [project.store.problem]))
    return replace(context.reply(routed), notice=context.session.once(problems))


def _mentions(routed: Routed) -> list[Access]:
    """The files and the function that the person named. What ctxroute merely guessed warms nothing."""
    accesses = []
    for found in routed.situation.trail.request.named:
        if (file := routed.view.at(found.slot)) is None:
            continue
        line = found.mention.line
        if found.mention.attached:
            shown = "" if line else "\n".join(routed.view.lines(file)[:ATTACHED_LINES])
            accesses.append(Access(file.path, Kind.READ, shown=shown))
        accesses.append(Access(file.path, Kind.MENTION, line, line))
    for ranked in routed.ranking.files[:1]:
        if ranked.names_a_function:
            accesses.append(Access(ranked.file.path, Kind.MENTION, *ranked.best_spans(1)[0]))
    return accesses


def _journal_entry(context: EventContext, query: Query, routed: Routed | None, note: Note | None) -> journal.Turn:
    origins = known(routed.paths if routed else ()) | (note.all_origins if note else set())
    return journal.Turn(
        project=str(context.project.root),
        at=context.now,
        session=context.event.session,
        turn=context.event.turn,
        prompt=brief(query.text, JOURNAL_PROMPT_CHARS),
        text=routed.packed.text if routed else "",
        tokens=routed.packed.tokens if routed else 0,
        milliseconds=round(1000 * (time.time() - context.now), 1),
        needs_code=round(routed.ranking.needs_code, 3) if routed else 0,
        files=msgspec.to_builtins(explained_files(routed, JOURNAL_FILES)) if routed else [],
        origins="\n".join(sorted(origins)),
    )
