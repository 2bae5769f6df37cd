"""The index as one agent may see it now. Handlers, routes and tools have no other way to it."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from ctxroute.errors import CtxrouteError
from ctxroute.privacy.visibility import Visibility
from ctxroute.repo.roles import Role
from ctxroute.text.query import Mention, Query
from ctxroute.text.terms import terms_in
from ctxroute.text.wrapper import printable
from ctxrouted.arrays import Ints
from ctxrouted.index.keys import Field, keys_of
from ctxrouted.index.loader import File
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.pack.budget import Budget
from ctxrouted.pack.packer import Audience, Packed, Planner, pack
from ctxrouted.pack.plan import Part, Window
from ctxrouted.pack.render import numbered
from ctxrouted.pack.window import Sources
from ctxrouted.rank.forecast import Models, forecast
from ctxrouted.rank.match import Match, Scored, match, skim
from ctxrouted.rank.names import NamedFile, look_up_mentions
from ctxrouted.rank.ranking import Ranking
from ctxrouted.rank.situation import Situation

MAX_DOCS = 12


class View:
    """No method gives a hidden file, or a line that the disk no longer holds. Make one for each event or request."""

    def __init__(
        self, snapshot: Snapshot, visibility: Visibility, models: Models | None = None, *, is_current: bool = True
    ) -> None:
        self.root = snapshot.root
        self.visibility = visibility
        self.snapshot = snapshot  # unfiltered, so for the engine's own modules only
        self.is_current = is_current  # false while the index is known to be behind the disk
        self._models = models or Models()

    def file(self, path: str) -> File | None:
        file = self.snapshot.file(path)
        return None if file is None or self.visibility.hides(path) else file

    def require(self, path: str) -> File:
        if file := self.file(path):
            return file
        raise CtxrouteError(f"{printable(path)} is not in the index; `ctxroute explain --file PATH x` says why")

    def at(self, slot: int) -> File | None:
        file = self.snapshot.files[slot]
        return file and self.file(file.path)

    def files(self, role: Role | None = None) -> dict[int, File]:
        """All the files, or those of one role, by slot."""
        wanted = self.snapshot.live if role is None else self.snapshot.live & (self.snapshot.facts["role"] == role)
        return {slot: file for slot in wanted.nonzero()[0].tolist() if (file := self.at(slot))}

    def first_paths(self, key: Callable[[str], Any], count: int) -> tuple[list[str], int]:
        """The first paths in this order, and how many follow them."""
        paths = sorted((file.path for file in self.snapshot.files if file), key=lambda path: (key(path), path))
        return [path for path in paths[:count] if self.file(path)], len(paths[count:])

    def lines(self, file: File) -> list[str]:
        """The file's lines, not redacted. None at all if it has changed since it was indexed."""
        sources = Sources(self.root)
        return sources.lines[file.path] if self.file(file.path) and sources.is_fresh(file) else []

    def numbered(self, file: File, numbers: list[int]) -> list[str]:
        """These lines, redacted and each after its number. None of a file that is not legible."""
        lines = self.lines(file) if file.is_legible else []
        ranges = [(number, number) for number in sorted(set(numbers))]
        return numbered(file.path, lines, ranges) if lines else []

    def definers(self, name: str) -> list[File]:
        """The files that define a name."""
        return list(
            filter(None, map(self.at, self.snapshot.postings.find(keys_of(Field.DEFINES, [name])).slot.tolist()))
        )

    def dependents(self, file: File) -> set[File]:
        """The files that are known to use this one."""
        is_own = np.arange(len(self.snapshot.files)) == self.snapshot.slots[file.path]
        return set(filter(None, map(self.at, np.flatnonzero(self.snapshot.graph.used_by.step(is_own * 1.0)).tolist())))

    def skipped(self) -> list[str]:
        """The paths that are left out of the index for their content or size."""
        return [path for path in sorted(self.snapshot.skipped) if not self.visibility.hides(path)]

    def undefined(self, names: list[str]) -> list[str]:
        """Those of the names that no file defines."""
        defined = set(self.snapshot.postings.find(keys_of(Field.DEFINES, names)).key.tolist())
        return [name for index, name in enumerate(names) if index not in defined]

    def is_in_source(self, text: str) -> bool:
        """Whether a source file holds all its terms."""
        return bool(len(self._with_terms(text, Role.SOURCE)))

    def in_docs(self, text: str, before: str = "") -> Iterator[tuple[File, int]]:
        """Each doc that holds the text as whole words, after `before` if that is given, with the first such line."""
        pattern = re.compile(rf"(?<![\w-]){re.escape(before + text)}(?![\w-])")
        for file in filter(None, map(self.at, self._with_terms(text, Role.DOC)[:MAX_DOCS])):
            numbers = (n for n, line in enumerate(self.lines(file), 1) if text in line and pattern.search(line))
            yield from ((file, number) for number in islice(numbers, 1))

    def mentioned(self, mentions: Sequence[Mention]) -> list[tuple[File, NamedFile]]:
        """The files that these mentions may mean."""
        named = look_up_mentions(self.snapshot, mentions) if mentions else []
        return [(file, found) for found in named if (file := self.at(found.slot))]

    def match(self, query: Query) -> Match:
        return match(self.snapshot, query, self.visibility.hides, self._models.networks_for(self.snapshot))

    def skim(self, query: Query) -> Scored:
        """Evidence for a later forecast, which leaves out what is hidden by then."""
        return skim(self.snapshot, query, self._models.networks_for(self.snapshot))

    def forecast(self, situation: Situation) -> Ranking:
        return forecast(self.snapshot, situation, self.visibility.hides, self._models.forests)

    def pack(self, planner: Planner, budget: Budget, audience: Audience, remarks: Sequence[str] = ()) -> Packed:
        def visible(room: int, window: Window) -> list[Part]:
            return [part for part in planner(room, window) if self.file(part.file.path)]

        return pack(self.root, visible, budget, audience, remarks)

    def _with_terms(self, text: str, role: Role) -> Ints:
        """The slots of this role's files that hold every term of the text."""
        terms = set(terms_in(text))
        counts = np.bincount(self.snapshot.postings.find(keys_of(Field.TEXT, terms)).slot, minlength=1)
        slots = np.flatnonzero(counts == (len(terms) or -1))
        of_role: Ints = slots[self.snapshot.facts["role"][slots] == role]
        return of_role
