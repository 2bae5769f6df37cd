"""Choosing what to send: code when sure, an outline when fairly sure, a path when unsure."""

from dataclasses import dataclass, field
from enum import StrEnum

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


def plan(ranking: Ranking, chars: int) -> list[Part]:
    """The parts, best file first, that should come to about `chars` characters at most."""
    parts = {ranked.file.path: Part(ranked.file) for ranked in ranking.files}
    spans = _with_small_file_whole(ranking)
    room = chars - FRAME_CHARS
    for span in _code(spans, room):
        parts[span.file.path].code.append(span)
        room -= _cost(span)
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


def _with_small_file_whole(ranking: Ranking) -> list[RankedSpan]:
    top = ranking.files[0]
    table = top.file.document.spans
    chars = int(table[:, SpanColumn.CHARS].sum())
    if top.probability < SMALL_FILE_PROBABILITY or chars > SMALL_FILE_CHARS or len(table) == 1:
        return list(ranking.spans)
    named = any(span.named for span in ranking.spans if span.file is top.file)
    whole = RankedSpan(top.file, 1, int(table[-1, SpanColumn.END]), -1, chars, top.probability, named)
    return [whole, *(span for span in ranking.spans if span.file is not top.file)]
