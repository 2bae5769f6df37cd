"""After an edit that changes a function's signature: the callers and tests that the agent has not opened."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from ctxroute.agents.events import Reply, ToolFinished
from ctxroute.privacy.redact import redact
from ctxroute.repo.roles import Role, role_of
from ctxroute.repo.sources import Reader, decode, split_lines
from ctxroute.text.wrapper import printable, wrap
from ctxrouted.engine.context import EventContext
from ctxrouted.engine.view import View
from ctxrouted.handlers.base import Handler
from ctxrouted.index.document import KINDS, Document, SymbolColumn
from ctxrouted.index.keys import Field, keys_of
from ctxrouted.memory.activity import Kind
from ctxrouted.memory.seen import marker

MAX_FUNCTIONS = 2
MAX_USERS = 200
MAX_PLACES = 6  # of callers, and of tests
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
        return Reply(wrap(list(_remarks(context, view, edited, before.encode(errors="replace")))))


def _remarks(context: EventContext, view: View, path: str, before: bytes) -> Iterator[str]:
    """One for each changed signature that has users, and that the agent has not been told of."""
    loader = context.project.engine.loader
    after = Reader(view.root).read(path) or b""
    old = _signatures(loader.document(path, before), before)
    new = _signatures(loader.document(path, after), after)
    for name in [name for name in old if not old[name] <= new.get(name, set())][:MAX_FUNCTIONS]:
        told = marker("callers", name)
        if not context.conversation.seen.holds(path, told) and (places := _unopened(context, view, path, name)):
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
        if symbol.kind == "function" and symbol.name.isidentifier():
            name = symbols[symbol.parent].name if symbol.name in CONSTRUCTORS and symbol.parent >= 0 else symbol.name
            text = "\n".join(lines[symbol.line - 1 : symbol.body])
            if symbol.body == symbol.end:  # the body is on the same line
                text = text.partition(")")[0]
            signatures.setdefault(name, set()).add(_LAYOUT.sub("", text))
    return signatures


def _unopened(context: EventContext, view: View, path: str, name: str) -> str:
    """A line of the callers, and one of the tests, that the agent has not opened."""
    (key,) = keys_of(Field.REFERS, [name]).tolist()
    users = islice(view.users(path, name), MAX_USERS)
    files = [file for file in users if not context.conversation.has_opened(file.path)]
    rows = []
    for label, is_test in (("callers", False), ("tests", True)):
        group = [file for file in files if (role_of(file.path) == Role.TEST) == is_test]
        fresh = [file for file in group[:MAX_PLACES] if view.lines(file)]
        if places := [f"{printable(file.path)}:{file.document.lines_of(key)[0] + 1}" for file in fresh]:
            more = f" and {len(group) - MAX_PLACES} more files" if len(group) > MAX_PLACES else ""
            rows.append(f"{label}: {', '.join(places)}{more}")
    return "\n".join(rows)
