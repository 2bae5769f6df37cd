"""The index at one moment. It never changes: indexing makes a new one, so no query waits for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ctxroute.repo.locales import locale_of
from ctxrouted.arrays import Bools, Ints, resized
from ctxrouted.index.graph import Graph
from ctxrouted.index.history import History
from ctxrouted.index.keys import FIELD_SHIFT, Field
from ctxrouted.index.loader import File
from ctxrouted.index.paths import keys_of_path
from ctxrouted.index.postings import Postings, entries_of
from ctxrouted.index.vectors import Vectors

_FIELD_BOUNDS = np.array([Field.TEXT, Field.NAME, Field.DEFINES], np.uint32) << FIELD_SHIFT

FACTS = np.dtype(
    [("live", "?"), ("role", "u1"), ("terms", "f4"), ("name_terms", "f4"), ("stem_terms", "f4"), ("has_labels", "?")]
)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A path keeps its slot, its place in every array, for as long as the project is loaded."""

    root: Path
    slots: Mapping[str, int] = field(default_factory=dict)
    files: tuple[File | None, ...] = ()  # by slot; None once it is gone
    facts: np.ndarray = field(default_factory=lambda: np.zeros(0, FACTS))
    postings: Postings = field(default_factory=Postings)
    numbering: object = field(default_factory=object)  # shared by the snapshots in which slots mean the same
    skipped: frozenset[str] = frozenset()  # listed, but generated, minified, binary or too large
    # These follow a little later than the rest, and may have fewer slots.
    graph: Graph = field(default_factory=Graph)
    history: History = field(default_factory=History)
    uncommitted: tuple[str, ...] = ()
    vectors: Vectors | None = None

    @property
    def live(self) -> Bools:
        return self.facts["live"]

    def file(self, path: str) -> File | None:
        return self.files[self.slots[path]] if path in self.slots else None

    def at(self, slot: int) -> File:
        file = self.files[slot]
        assert file is not None
        return file

    def updated(self, changes: Mapping[str, File | None]) -> "Snapshot":
        slots = dict(self.slots)
        changed = {slots.setdefault(p, len(slots)): f for p, f in changes.items() if f is not None or p in slots}
        files = [*self.files, *[None] * (len(slots) - len(self.files))]
        facts = resized(self.facts, len(slots))
        path_keys = {slot: keys_of_path(file.path) for slot, file in changed.items() if file}
        total = sum(len(file.document.keys) + len(path_keys[slot]) for slot, file in changed.items() if file)
        entries, used = np.empty(total, np.uint64), 0
        for slot, file in changed.items():
            files[slot] = file
            facts[slot] = _facts(file, path_keys[slot]) if file else 0
            if file:
                added = _entries(slot, file, path_keys[slot])
                entries[used : used + len(added)] = added
                used += len(added)
        postings = self.postings.replaced(np.array(list(changed), np.int64), entries, len(slots))
        return replace(self, slots=slots, files=tuple(files), facts=facts, postings=postings)


def _facts(file: File, path_keys: Ints) -> tuple[bool, int, int, int, int, bool]:
    _, names_from, names_to = file.document.offsets[file.document.keys.searchsorted(_FIELD_BOUNDS)].tolist()
    stem_terms = (path_keys >> FIELD_SHIFT).tolist().count(Field.STEM)
    return True, file.role, names_from, names_to - names_from, stem_terms, bool(locale_of(file.path))


def _entries(slot: int, file: File, path_keys: Ints) -> Ints:
    document = file.document
    counts = np.ones(len(document.keys) + len(path_keys), np.uint32)
    np.subtract(document.offsets[1:], document.offsets[:-1], out=counts[: len(document.keys)])
    return entries_of(slot, np.concatenate([document.keys, path_keys]), counts)
