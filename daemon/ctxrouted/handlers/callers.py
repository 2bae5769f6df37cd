"""After an edit that changes a function's signature: the lines with its name that the agent has not opened."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from ctxroute.agents.events import Reply, ToolFinished
from ctxroute.privacy.redact import redact
from ctxroute.repo.sources import Reader, decode, split_lines
from ctxroute.text.wrapper import printable, wrap
from ctxrouted.engine.context import EventContext
from ctxrouted.engine.facts.occurrences import Finder, Occurrences
from ctxrouted.engine.facts.wording import MAX_NUMBERS, caveats_of, counted, row_of
from ctxrouted.engine.references import Label, labelled, unindexed_holders
from ctxrouted.engine.routing import audience_of
from ctxrouted.engine.view import View
from ctxrouted.handlers.base import Handler
from ctxrouted.index.document import KINDS, Document, SymbolColumn
from ctxrouted.index.loader import File
from ctxrouted.memory.activity import Kind
from ctxrouted.memory.seen import marker

MAX_FUNCTIONS = 2
MAX_FILES = 40  # that are read for one name
MAX_STRANGERS = 20  # files not known to use this one, that are listed though the name has other definitions
MAX_CHARS = 1500  # of the places of one name
CONSTRUCTORS = ("__init__", "constructor", "initialize", "__construct", "init")

_LAYOUT = re.compile(r"\s+|,(?=\s*\))|(?:#|//).*")


class Callers(Handler):
    def after_tool(self, event: ToolFinished, context: EventContext) -> Reply | None:
        edited = next((access.path for access in context.accesses[:1] if access.kind == Kind.EDIT), None)
        before = event.result.before
        if edited is None or before is None or (view := context.project.view_if_loaded()) is None:
            return None
        file = view.file(edited)
        if not file or not _may_touch_a_signature(file.document, event):
            return None
        return Reply(wrap(list(_remarks(context, view, file, before.encode(errors="replace")))))


def _remarks(context: EventContext, view: View, file: File, before: bytes) -> Iterator[str]:
    """One for each changed signature that has users, and that the agent has not been told of."""
    path = file.path
    loader = context.project.engine.loader
    after = Reader(view.root).read(path) or b""
    old = _signatures(loader.document(before, file.language), before)
    new = _signatures(loader.document(after, file.language), after)
    for name in [name for name in old if not old[name] <= new.get(name, set())][:MAX_FUNCTIONS]:
        told = marker("callers", name)
        if not context.conversation.seen.holds(path, told) and (places := _unopened(context, view, file, name)):
            context.see(path, told)
            change = "has a new signature" if name in new else "was renamed or removed"
            yield redact(f"`{printable(name)}` in {printable(path)} {change}. Not yet opened:\n{places}")


def _may_touch_a_signature(document: Document, event: ToolFinished) -> bool:
    """Parsing takes too long for every edit. The index may hold the file from before the edit or from after it."""
    symbols = document.symbols[document.symbols[:, SymbolColumn.KIND] == KINDS.index("function")].astype(np.int64)
    lines, ends = symbols[:, SymbolColumn.LINE], symbols[:, SymbolColumn.BODY]
    removed = event.call.replaces.count("\n") > event.call.text.count("\n") + 1
    return removed or any(((lines <= last) & (ends >= first)).any() for first, last in event.result.lines)


def _signatures(document: Document, data: bytes) -> dict[str, set[str]]:
    """By the name that callers use, which for a constructor is its class's."""
    lines, signatures = split_lines(decode(data)), dict[str, set[str]]()
    symbols = document.all_symbols()
    for symbol in symbols:
        if symbol.kind == "function" and symbol.name.rstrip("?!").isidentifier():
            name = symbols[symbol.parent].name if symbol.name in CONSTRUCTORS and symbol.parent >= 0 else symbol.name
            text = "\n".join(lines[symbol.line - 1 : symbol.body])
            if symbol.body == symbol.end:  # the body is on the same line
                text = text.partition(")")[0]
            signatures.setdefault(name, set()).add(_LAYOUT.sub("", text))
    return signatures


def _unopened(context: EventContext, view: View, edited: File, name: str) -> str:
    """The lines with the name in the files that the agent has not opened, and what is left out of that list."""
    finder = Finder(view)
    namesakes = set(view.definers(name)) - {edited}
    dependents = view.dependents(edited)

    def find(is_wanted: Callable[[File], bool], limit: int) -> Occurrences:
        has_opened = context.conversation.has_opened
        return finder.find(name, limit, lambda file: file != edited and is_wanted(file) and not has_opened(file.path))

    def may_mean_ours(file: File) -> bool:
        return file in dependents or file not in namesakes

    found = find(may_mean_ours, MAX_STRANGERS if namesakes else MAX_FILES)
    notes = list(unindexed_holders(view, name))
    if namesakes and found.unread:
        found = find(dependents.__contains__, MAX_FILES)
        if strangers := find(lambda file: file not in dependents and may_mean_ours(file), 0).unread:
            notes.append(f"{counted(strangers, 'other file')} may mean this or another `{name}`")
    rows, cut = _rows(found, name, audience_of(view, context.conversation).prefix)
    notes += [*caveats_of(found, is_current=True), *[f"{counted(cut, 'file')} not listed"] * bool(cut)]
    if rows and (others := len(namesakes - dependents)):
        notes.append(f"{counted(others, 'file')} with another `{name}` left out")
    if notes:
        rows.append(f"Not all: {'; '.join(notes)}. `ctxroute graph callers {name}` lists them.")
    return "\n".join(rows)


def _rows(found: Occurrences, name: str, prefix: str) -> tuple[list[str], int]:
    """A row for each kind of file, and the number of files that did not fit."""
    groups: dict[str, list[str]] = {"callers": [], "tests": [], "mentions": []}
    room = MAX_CHARS
    for hit in found.hits:
        labels = {place.label for place in islice(labelled(hit, name), MAX_NUMBERS)}
        group = "tests" if Label.TEST in labels else "callers" if labels - {Label.TEXT, Label.COMMENT} else "mentions"
        entry = row_of(hit, prefix, MAX_NUMBERS)
        if labels != {Label.DEFINITION}:
            room -= len(entry)
            groups[group].append(entry if room > 0 else "")
    rows = [f"{group}: {', '.join(filter(None, entries))}" for group, entries in groups.items() if any(entries)]
    return rows, sum(entries.count("") for entries in groups.values())
