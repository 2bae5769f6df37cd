"""What the ranker hands on."""

from dataclasses import dataclass

from ctxrouted.index.loader import File
from ctxrouted.rank.names import NamedFile
from ctxrouted.rank.reasons import Reasons


@dataclass(frozen=True, slots=True)
class RankedSpan:
    file: File
    start: int
    end: int
    symbol: int  # an index into the file's symbols, or -1
    chars: int
    probability: float
    named: bool  # part of the one function that a short prompt names


@dataclass(frozen=True, slots=True)
class RankedFile:
    file: File
    probability: float


@dataclass(frozen=True)
class Ranking:
    files: tuple[RankedFile, ...] = ()  # best first
    spans: tuple[RankedSpan, ...] = ()  # best first
    needs_code: float = 0.0  # the probability that the prompt is about the code at all
    named: tuple[NamedFile, ...] = ()  # by their paths, beyond doubt
    fit: float = 0.0  # how much of the prompt the best files account for, to compare one project with another
    reasons: Reasons | None = None
