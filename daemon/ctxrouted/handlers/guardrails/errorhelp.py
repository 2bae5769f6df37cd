"""What the project has to say about a command that has just failed."""

import os
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from ctxroute.agents.events import Action, Reply, ToolFinished
from ctxroute.text.programs import purpose_of
from ctxroute.text.query import mentions_in, shared_ending
from ctxroute.text.shell import commands_in
from ctxrouted.engine.context import EventContext
from ctxrouted.engine.routing import audience_of
from ctxrouted.engine.view import View
from ctxrouted.handlers.base import Handler
from ctxrouted.handlers.guardrails.tense import is_a_record
from ctxrouted.index.loader import File
from ctxrouted.memory.notes.note import Note
from ctxrouted.pack.budget import Budget
from ctxrouted.pack.plan import take
from ctxrouted.rank.names import NamedFile

BUDGET = Budget(900)
MAX_FRAMES = 2
MAX_PHRASES = 4
OUTPUT_CHARS = 6000

_FORMATTER = re.compile(r"\S*(?:fmt|format)|prettier|black")
_MESSAGE = re.compile(r"(?:Error|Exception|error|ERROR|fatal|panic)(?:\[\w+\])?: ([^\n]{10,300})")
_PHRASE = re.compile(r"[A-Za-z_][\w-]*(?: [A-Za-z_][\w-]*){2,}")
_CODE = re.compile(r"\b(?:[a-z]+\.)?[A-Z]{1,5}\d{3,5}\b|\bERR_[A-Z_]+\b")


class ErrorHelp(Handler):
    """After a command fails: the code at its frames, the docs on that error, and how it ended last time."""

    def after_tool(self, event: ToolFinished, context: EventContext) -> Reply | None:
        if not event.result.failed or event.call.action != Action.SHELL:
            return None
        commands = commands_in(event.call.text, str(event.place.cwd))
        # A search fails if any part of it finds nothing, and a formatter mends its own complaints.
        if all(purpose_of(each).only_looks or _FORMATTER.fullmatch(each.program) for each in commands):
            return None
        view = context.project.view()
        output = event.result.output[-OUTPUT_CHARS:]
        frames = list(islice(_frames(view, output), MAX_FRAMES))
        places = [*frames, *islice(_docs(view, output), 1)]
        spans = [(file, span) for file, line in places for span in file.document.spans_within(line, line)]
        recalled = context.recall_note(output)
        note = recalled if recalled and _helps(recalled, output, bool(frames)) else None
        audience = audience_of(view, context.conversation)
        packed = view.pack(partial(take, spans), BUDGET, audience, remarks=[note.text] if note else [])
        context.mark_sent(packed, note)
        return Reply(packed.text, about=", ".join(packed.tiers) or "a note") if packed.text else None


def _helps(note: Note, output: str, has_frames: bool) -> bool:
    """That it failed before is no help by itself, nor is a like mistake that was mended in some other file."""
    names = [path.rpartition("/")[2] for path in (note.fixed_by or "").split("\n") if path]
    return bool(names) and (not has_frames or any(name in output for name in names))


def _frames(view: View, output: str) -> Iterator[tuple[File, int]]:
    """The project's files and lines in a stack trace, the innermost first. Line 1 stands for a file as a whole."""
    for file, found in sorted(view.mentioned(mentions_in(output)), key=lambda pair: pair[1].depth):
        if found.mention.line > 1 and found.certainty == 1 and _is_ours(found, file, view):
            yield file, found.mention.line


def _is_ours(found: NamedFile, file: File, view: View) -> bool:
    """A library's utils.py is not the project's."""
    path = found.mention.path
    if os.path.isabs(path) and os.path.exists(path):
        return os.path.realpath(path) == f"{view.root}/{file.path}"
    return (
        shared_ending(path, file.path) == min(path.count("/"), file.path.count("/")) + 1 and "site-packages" not in path
    )


def _docs(view: View, output: str) -> Iterator[tuple[File, int]]:
    """An error is known by its code, or by a run of its message's words between the values filled in."""
    phrases = [phrase for message in _MESSAGE.findall(output)[-2:] for phrase in _PHRASE.findall(message)]
    for text in list(dict.fromkeys([*_CODE.findall(output)[:2], *sorted(phrases, key=len, reverse=True)]))[
        :MAX_PHRASES
    ]:
        if len(text) > 15 or " " not in text:
            yield from (place for place in view.in_docs(text) if not is_a_record(place[0].path))
