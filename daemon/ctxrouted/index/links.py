"""Building the dependency graph from imports, and from uses of names that only one file defines."""

import numpy as np

from ctxroute.repo.file_types import file_type
from ctxrouted.arrays import Ints, run_starts
from ctxrouted.index.graph import Edges, Graph
from ctxrouted.index.keys import FIELD_SHIFT, HASH_MASK, Field
from ctxrouted.index.loader import File
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.index.syntax.imports import Resolver

REFERENCE_WEIGHT = 0.5  # beside 1 for an import: a name alone may be a coincidence


class Linker:
    """Remembers resolved imports for as long as the set of files stays the same."""

    def __init__(self) -> None:
        self._numbering: object = None
        self._files: tuple[File | None, ...] = ()
        self._paths: list[str] = []
        self._resolved: dict[str, tuple[str, list[int]]] = {}

    def link(self, snapshot: Snapshot) -> Graph | None:
        """None if the graph is as it was, which holds after most edits."""
        if snapshot.numbering is not self._numbering:
            self._numbering, self._files, self._paths = snapshot.numbering, (), []
        before, self._files = self._files, snapshot.files
        if len(before) == len(snapshot.files) and all(map(_link_alike, before, snapshot.files)):
            return None
        importers, imported = self._imports(snapshot)
        users, definers = _references(snapshot)
        sources, targets = np.concatenate([importers, users]), np.concatenate([imported, definers])
        weights = np.repeat([1.0, REFERENCE_WEIGHT], [len(importers), len(users)])
        kept = sources != targets
        sources, targets, weights, size = sources[kept], targets[kept], weights[kept], len(snapshot.files)
        return Graph(Edges.build(sources, targets, weights, size), Edges.build(targets, sources, weights, size))

    def _imports(self, snapshot: Snapshot) -> tuple[Ints, Ints]:
        paths = [file.path for file in snapshot.files if file]
        if paths != self._paths:
            self._paths, self._resolved = paths, {}
        resolver = Resolver(sorted(paths))  # which does its work on first use, and is too large to keep
        sources: list[int] = []
        targets: list[int] = []
        for slot, file in enumerate(snapshot.files):
            if file and (imports := file.document.imports):
                known = self._resolved.get(file.path)
                if known is None or known[0] != imports:
                    found = {path for spec in imports.split("\n") for path in resolver.resolve(file.path, spec)}
                    known = self._resolved[file.path] = imports, [snapshot.slots[path] for path in sorted(found)]
                sources += [slot] * len(known[1])
                targets += known[1]
        return np.array(sources, np.int64), np.array(targets, np.int64)


def _link_alike(old: File | None, new: File | None) -> bool:
    if old is new or not old or not new:
        return old is new
    first, second = (keys[keys >= Field.DEFINES << FIELD_SHIFT] for keys in (old.document.keys, new.document.keys))
    return old.document.imports == new.document.imports and np.array_equal(first, second)


def _references(snapshot: Snapshot) -> tuple[Ints, Ints]:
    defined, definers = snapshot.postings.whole_field(Field.DEFINES)
    used, users = snapshot.postings.whole_field(Field.REFERS)
    firsts = run_starts(defined)
    unique = firsts[np.diff(firsts, append=len(defined)) == 1]
    if not len(unique):
        return users[:0], definers[:0]
    names, definers, used = defined[unique] & HASH_MASK, definers[unique], used & HASH_MASK
    at = names.searchsorted(used).clip(max=len(names) - 1)
    users, definers = users[names[at] == used], definers[at[names[at] == used]]
    family = np.array([_family(file.path) if file else 0 for file in snapshot.files])
    related = family[users] == family[definers]
    return users[related], definers[related]


def _family(path: str) -> int:
    """The same number for languages whose files call each other by name."""
    language = file_type(path).language
    return hash(_FAMILIES.get(language or "", language))


_FAMILIES = {"typescript": "javascript", "tsx": "javascript", "cpp": "c", "kotlin": "java", "scala": "java"}
