"""After an edit that changes a function's signature: the callers and tests that the agent has not opened."""

import re

import numpy as np

from ctxroute.agents.events import ToolFinished
from ctxroute.privacy.redact import redact
from ctxroute.repo.roles import Role, role_of
from ctxroute.repo.sources import Reader, decode, split_lines
from ctxroute.text.wrapper import printable
from ctxrouted.engine.context import EventContext
from ctxrouted.index.document import KINDS, Document, SymbolColumn
from ctxrouted.index.keys import Field, keys_of
from ctxrouted.index.loader import File
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.memory.seen import marker
from ctxrouted.pack.packer import Sources

MAX_FUNCTIONS = 2
MAX_USERS = 200
MAX_PLACES = 6  # of callers, and of tests
CONSTRUCTORS = ("__init__", "constructor", "initialize", "__construct", "init")

_LAYOUT = re.compile(r"\s+|,(?=\s*\))|(?:#|//).*")


def after_edit(scene: EventContext, event: ToolFinished, path: str) -> list[str]:
    snapshot, before = scene.index.builder.snapshot, event.result.before
    file = snapshot.file(path)
    if not file or before is None or scene.denied.covers(path) or not _may_touch_a_signature(file.document, event):
        return []
    loader, now = scene.projects.loader, Reader(scene.root).read(path) or b""
    old, new = (_signatures(loader.document(path, data), data) for data in (before.encode(errors="replace"), now))
    remarks = []
    for name in [name for name in old if not old[name] <= new.get(name, set())][:MAX_FUNCTIONS]:
        if not scene.conversation.seen.holds(path, marker("callers", name)) and (
            places := _unopened(scene, snapshot, path, name)
        ):
            scene.see(path, marker("callers", name))
            change = "has a new signature" if name in new else "was renamed or removed"
            remarks.append(redact(f"`{printable(name)}` in {printable(path)} {change}. Not yet opened:\n{places}"))
    return remarks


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


def _unopened(scene: EventContext, snapshot: Snapshot, path: str, name: str) -> str:
    (key,), sources = keys_of(Field.REFERS, [name]).tolist(), Sources(scene.root)
    files = [
        file
        for file in _users(snapshot, path, name)[:MAX_USERS]
        if not scene.conversation.has_opened(file.path) and not scene.denied.covers(file.path)
    ]
    rows = []
    for label, wanted in (("callers", False), ("tests", True)):
        group = sorted(
            (file for file in files if (role_of(file.path) == Role.TEST) == wanted), key=lambda file: file.path
        )
        if places := [
            f"{printable(f.path)}:{f.document.lines_of(key)[0] + 1}" for f in group[:MAX_PLACES] if sources.is_fresh(f)
        ]:
            more = f" and {len(group) - MAX_PLACES} more files" if len(group) > MAX_PLACES else ""
            rows.append(f"{label}: {', '.join(places)}{more}")
    return "\n".join(rows)


def _users(snapshot: Snapshot, path: str, name: str) -> list[File]:
    """If other files define the name too, only those that are known to depend on this one."""
    slot, find = snapshot.slots[path], snapshot.postings.find
    users = find(keys_of(Field.REFERS, [name])).slot
    if (find(keys_of(Field.DEFINES, [name])).slot != slot).any():
        users = users[snapshot.graph.used_by.step(np.arange(len(snapshot.files)) == slot)[users] > 0]
    return [snapshot.at(user) for user in users if user != slot]
