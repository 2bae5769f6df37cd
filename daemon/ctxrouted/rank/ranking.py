"""What the ranker hands on."""

from dataclasses import dataclass, field

import numpy as np

from ctxrouted.arrays import Bools, Floats, largest
from ctxrouted.index.document import SpanColumn
from ctxrouted.index.loader import File
from ctxrouted.rank.reasons import Reasons


@dataclass(frozen=True, slots=True, eq=False)
class RankedFile:
    file: File
    probability: float  # that the agent opens or edits it in this turn
    soon: float = 0  # the share of the agent's next round that reading it is expected to be
    to_change: float = 0  # that the request asks for a change in it, by both its words and the forecast of edits
    is_known: bool = False  # the agent has met its path
    # For each span, given that the file is wanted. The first two may be unknown.
    sought: Floats | None = None  # that it is the one that the request is about
    read: Floats | None = None  # that the agent's next read takes it in
    named: Bools = field(default_factory=lambda: np.zeros(1, np.bool_))  # part of the one function that is named
    proposed: Bools | None = None  # part of a function that the agent's last answer named
    is_probed: bool = False  # the agent has just searched in this file alone, rather than read it

    @property
    def names_a_function(self) -> bool:
        return bool(self.named.any())

    def best_spans(self, count: int) -> list[tuple[int, int]]:
        """The first and last lines of the likeliest spans, or of the whole file if none stands out."""
        chances = self.sought if self.read is None else self.read
        if chances is None:
            return [(1, len(self.file.document.flags))]
        rows = self.file.document.spans[largest(chances, count), : SpanColumn.SYMBOL]
        return [(start, end) for start, end in rows.tolist()]


@dataclass(frozen=True)
class Ranking:
    files: tuple[RankedFile, ...] = ()  # best first
    reasons: Reasons | None = None
    about_code: float = 1  # the probability that the request's own words are about this project's code

    @property
    def needs_code(self) -> float:
        """The best file's probability."""
        return self.files[0].probability if self.files else 0

    @property
    def clarity(self) -> float:
        """Near 1 if the request itself says what to change; near 0 for "yes", a chore or a question."""
        return self.about_code * sum(ranked.to_change for ranked in self.files)
