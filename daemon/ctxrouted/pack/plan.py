"""Choosing what to send: code when sure, an outline when fairly sure, a path when unsure."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import accumulate

from ctxrouted.index.document import SpanColumn
from ctxrouted.index.loader import File
from ctxrouted.rank.ranking import RankedSpan, Ranking

# A span is sent whole if its probability per thousand characters reaches this.
HOT_DENSITY = 0.008
# Beside a function that the prompt names, the bar rises by up to this much, with how sure we are of that function.
BESIDE_NAMED_DENSITY = 0.1
NAMED_PROBABILITY = 0.1
OUTLINE_PROBABILITY = 0.004  # of a span, for its signature
OUTLINE_FILE_PROBABILITY = 0.05
RELATED_PROBABILITY = 0.015  # of a file, for its path
SMALL_FILE_CHARS = 1200
SMALL_FILE_PROBABILITY = 0.7
MAX_OUTLINE_SPANS = 4
MAX_RELATED = 4

FRAME_CHARS = 160
HEADER_CHARS = 30  # beside the path
SIGNATURE_CHARS = 70


class Tier(StrEnum):
    HOT = "hot"
    WARM = "warm"
    COLD = "cold"


@dataclass(frozen=True)
class Part:
    """One file's share of the reply."""

    file: File
    code: list[RankedSpan] = field(default_factory=list)
    outline: list[RankedSpan] = field(default_factory=list)
    pointer: RankedSpan | None = None

    @property
    def tier(self) -> Tier:
        return Tier.HOT if self.code else Tier.WARM


def plan(ranking: Ranking, chars: int, pinned: Sequence[File] = ()) -> list[Part]:
    """The parts, best file first, that should come to about `chars` characters at most."""
    parts = {file.path: Part(file) for file in (*(ranked.file for ranked in ranking.files), *pinned)}
    room = chars - FRAME_CHARS
    fixed = _pinned(pinned, room // 2 if ranking.files else room)
    room -= sum(map(_cost, fixed))
    taken = {(span.file.path, span.start) for span in fixed}
    spans = [span for span in _with_small_file_whole(ranking) if (span.file.path, span.start) not in taken]
    chosen = _code(spans, room)
    room -= sum(map(_cost, chosen))
    for span in fixed + chosen:
        parts[span.file.path].code.append(span)
    related = 0
    for ranked in ranking.files:
        part = parts[ranked.file.path]
        if part.code or ranked.probability < RELATED_PROBABILITY:
            continue
        own = [span for span in spans if span.file is ranked.file]
        likely = [s for s in own if s.symbol >= 0 and s.probability >= OUTLINE_PROBABILITY][:MAX_OUTLINE_SPANS]
        cost = len(ranked.file.path) + HEADER_CHARS
        if likely and ranked.probability >= OUTLINE_FILE_PROBABILITY and cost + SIGNATURE_CHARS * len(likely) <= room:
            part.outline.extend(likely)
            room -= cost + SIGNATURE_CHARS * len(likely)
        elif own and related < MAX_RELATED and cost <= room:
            parts[ranked.file.path] = Part(ranked.file, pointer=own[0])
            room, related = room - cost, related + 1
    return [part for part in parts.values() if part.code or part.outline or part.pointer]


def _code(spans: list[RankedSpan], room: int) -> list[RankedSpan]:
    """By probability per character. A function that the prompt names alone comes first, and whole if it fits."""
    named = [span for span in spans if span.named]
    sureness = sum(span.probability for span in named)
    chosen = named if sureness >= NAMED_PROBABILITY and sum(map(_cost, named)) <= room / 2 else []
    room -= sum(map(_cost, chosen))
    for span in sorted(set(spans).difference(chosen), key=lambda s: (-s.probability / _cost(s), s.file.path, s.start)):
        bar = HOT_DENSITY if span.named else HOT_DENSITY + BESIDE_NAMED_DENSITY * sureness**2
        if 1000 * span.probability / _cost(span) >= bar and _cost(span) <= room:
            chosen.append(span)
            room -= _cost(span)
    return chosen


def _cost(span: RankedSpan) -> int:
    return span.chars + len(span.file.path) + HEADER_CHARS


def _pinned(files: Sequence[File], room: int) -> list[RankedSpan]:
    """Whole files while they fit; the others wait for a later prompt. A first one that is too large gives its top."""
    chosen: list[RankedSpan] = []
    for file in files:
        spans = all_spans(file, 1)
        fitting = [span for span, total in zip(spans, accumulate(map(_cost, spans)), strict=True) if total <= room]
        if len(fitting) == len(spans) or not chosen:
            chosen += fitting
            room -= sum(map(_cost, fitting))
    return chosen


def _with_small_file_whole(ranking: Ranking) -> list[RankedSpan]:
    if not ranking.files:
        return []
    top = ranking.files[0]
    if (
        top.probability < SMALL_FILE_PROBABILITY
        or top.file.document.spans[:, SpanColumn.CHARS].sum() > SMALL_FILE_CHARS
    ):
        return list(ranking.spans)
    own = {span.start: span for span in ranking.spans if span.file is top.file}
    # Each span gets at least its share by size, and stands with the named function if the file has one.
    named = any(span.named for span in own.values())
    whole = [
        replace(span, probability=(span.probability + own.get(span.start, span).probability) / 2, named=named)
        for span in all_spans(top.file, top.probability)
    ]
    return [*whole, *(span for span in ranking.spans if span.file is not top.file)]


def all_spans(file: File, probability: float) -> list[RankedSpan]:
    """The file's spans, which share the probability by size."""
    rows = file.document.spans[:, : SpanColumn.TERMS].tolist()
    total = sum(chars for *_, chars in rows)
    return [
        RankedSpan(file, a, b, symbol - 1, chars, probability * chars / total, False) for a, b, symbol, chars in rows
    ]
