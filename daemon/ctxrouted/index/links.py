"""Building the dependency graph from imports, and from uses of names that only one file defines."""

import numpy as np

from ctxroute.repo.roles import Role
from ctxroute.repo.sources import Reader, decode
from ctxrouted.arrays import Ints, run_starts
from ctxrouted.index.graph import Edges, Graph
from ctxrouted.index.keys import HASH_MASK, Field
from ctxrouted.index.loader import File
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.index.syntax.imports import Resolver
from ctxrouted.index.syntax.manifests import Alias, aliases_in, is_manifest

REFERENCE_WEIGHT = 0.5  # beside 1 for an import: a name alone may be a coincidence

_FAMILIES = {
    **dict.fromkeys(("typescript", "tsx", "component"), "javascript"),
    **dict.fromkeys(("cpp", "objc"), "c"),
    **dict.fromkeys(("kotlin", "scala"), "java"),
    "notebook": "python",
}


class Linker:
    """Remembers resolved imports for as long as the set of files stays the same."""

    def __init__(self) -> None:
        self._numbering: object = None
        self._files: tuple[File | None, ...] = ()
        self._paths: list[str] = []
        self._manifests: dict[File, list[Alias]] = {}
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
        manifests = self._read_manifests(snapshot)
        if paths != self._paths or manifests != self._manifests:
            self._paths, self._manifests, self._resolved = paths, manifests, {}
        aliases = [alias for file in sorted(manifests, key=lambda file: file.path) for alias in manifests[file]]
        resolver = Resolver(sorted(paths), aliases)  # which does its work on first use, and is too large to keep
        sources: list[int] = []
        targets: list[int] = []
        for slot, file in enumerate(snapshot.files):
            if file and (imports := file.document.imports):
                known = self._resolved.get(file.path)
                if known is None or known[0] != imports:
                    specs = imports.split("\n")
                    found = {path for spec in specs for path in resolver.resolve(file.path, spec, file.language)}
                    known = self._resolved[file.path] = imports, [snapshot.slots[path] for path in sorted(found)]
                sources += [slot] * len(known[1])
                targets += known[1]
        return np.array(sources, np.int64), np.array(targets, np.int64)

    def _read_manifests(self, snapshot: Snapshot) -> dict[File, list[Alias]]:
        reader = Reader(snapshot.root)
        manifests = {}
        for file in snapshot.files:
            if file in self._manifests:
                manifests[file] = self._manifests[file]
            elif file and is_manifest(file.path):
                aliases = aliases_in(file.path, decode(reader.read(file.path) or b""))
                # Examples and fixtures borrow the names of other people's packages.
                manifests[file] = [alias for alias in aliases if alias.scope or file.role == Role.CONFIG]
        return manifests


def _link_alike(old: File | None, new: File | None) -> bool:
    if old is new or not old or not new:
        return old is new
    if is_manifest(new.path) or old.language != new.language:
        return False
    first, second = (file.document.keys_in(Field.DEFINES, Field.REFERS) for file in (old, new))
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
    family = np.array([_family(file.language) if file else 0 for file in snapshot.files])
    related = (family[users] == family[definers]) | (family[users] == _family("template"))
    return users[related], definers[related]


def _family(language: str) -> int:
    """The same number for languages whose files call each other by name."""
    return hash(_FAMILIES.get(language, language))
