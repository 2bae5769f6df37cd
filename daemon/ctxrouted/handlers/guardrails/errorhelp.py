"""What the project has to say about a command that has just failed."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ctxroute.agents.events import Action, Reply, ToolFinished
from ctxroute.text.query import parse_query, shared_ending
from ctxrouted.engine.context import EventContext
from ctxrouted.engine.routing import audience_of, current
from ctxrouted.handlers.guardrails.base import BuiltIn, Inside
from ctxrouted.handlers.guardrails.doc_search import in_docs
from ctxrouted.index.loader import File
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.pack.budget import Budget
from ctxrouted.pack.packer import pack
from ctxrouted.pack.plan import all_spans
from ctxrouted.rank.names import NamedFile, look_up_mentions
from ctxrouted.rank.ranking import RankedFile, Ranking

BUDGET = Budget(900)
MAX_FRAMES = 2
MAX_PHRASES = 4
OUTPUT_CHARS = 6000
SPAN_PROBABILITY = 0.15  # enough to be sent, too little to be pointed to if the agent has read it

_MESSAGE = re.compile(r"(?:Error|Exception|error|ERROR|fatal|panic)(?:\[\w+\])?: ([^\n]{10,300})")
_PHRASE = re.compile(r"[A-Za-z_][\w-]*(?: [A-Za-z_][\w-]*){2,}")
_CODE = re.compile(r"\b(?:[a-z]+\.)?[A-Z]{1,5}\d{3,5}\b|\bERR_[A-Z_]+\b")


class ErrorHelp(BuiltIn):
    """After a command fails: the code at its frames, the docs on that error, and how it ended last time."""

    def after_tool(self, event: ToolFinished, context: Inside) -> Reply | None:
        if not (event.result.failed and event.call.action == Action.SHELL and (scene := context.scene)):
            return None
        snapshot, output = current(scene.index), event.result.output[-OUTPUT_CHARS:]
        places = [*islice(_frames(scene, snapshot, output), MAX_FRAMES), *islice(_docs(scene, snapshot, output), 1)]
        note = scene.recalled_note(output)
        audience = audience_of(snapshot, event.place, scene.conversation)
        packed = pack(scene.root, _ranking(places), BUDGET, audience, remarks=[note.text] if note else [])
        scene.sent(packed, note)
        return Reply(packed.text, about=", ".join(packed.tiers) or "a note") if packed.text else None


def _frames(scene: EventContext, snapshot: Snapshot, output: str) -> Iterator[tuple[File, int]]:
    """The innermost first."""
    for found in sorted(look_up_mentions(snapshot, parse_query(output)), key=lambda found: found.depth):
        file = snapshot.at(found.slot)
        if (
            found.mention.line
            and found.certainty == 1
            and _is_ours(found, file, scene)
            and not scene.denied.covers(file.path)
        ):
            yield file, found.mention.line


def _is_ours(found: NamedFile, file: File, scene: EventContext) -> bool:
    """A library's utils.py is not the project's."""
    path = found.mention.path
    if os.path.isabs(path) and os.path.exists(path):
        return os.path.realpath(path) == f"{scene.root}/{file.path}"
    return (
        shared_ending(path, file.path) == min(path.count("/"), file.path.count("/")) + 1 and "site-packages" not in path
    )


def _docs(scene: EventContext, snapshot: Snapshot, output: str) -> Iterator[tuple[File, int]]:
    """An error is known by its code, or by a run of its message's words between the values filled in."""
    phrases = [phrase for message in _MESSAGE.findall(output)[-2:] for phrase in _PHRASE.findall(message)]
    for text in list(dict.fromkeys([*_CODE.findall(output)[:2], *sorted(phrases, key=len, reverse=True)]))[
        :MAX_PHRASES
    ]:
        if len(text) > 15 or " " not in text:
            yield from in_docs(snapshot, text, scene.denied.covers)


def _ranking(places: list[tuple[File, int]]) -> Ranking:
    spans = [span for file, line in places for span in all_spans(file, 0) if span.start <= line <= span.end]
    files = tuple(RankedFile(file, 0) for file in dict.fromkeys(span.file for span in spans))
    return Ranking(
        files, tuple(replace(span, probability=SPAN_PROBABILITY) for span in dict.fromkeys(spans)), needs_code=1
    )
