"""Choosing what to send. Each choice is a bet: rounds that the agent is spared, against text that it did not need."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Protocol

import numpy as np

from ctxroute.repo.roles import Role
from ctxrouted.arrays import Bools, Floats
from ctxrouted.index.document import SpanColumn
from ctxrouted.index.loader import File
from ctxrouted.pack.stakes import ROUND_CHARS, Stakes
from ctxrouted.pack.units import MAX_UNIT_CHARS, best_units
from ctxrouted.rank.forecast import PASSAGES_CHARS
from ctxrouted.rank.ranking import RankedFile, Ranking

HEADER_CHARS = 45  # beside the path
OUTLINE_CHARS = 650
FRAME_CHARS = 140
SMALL_FILE_CHARS = 1200
MIN_REST_CHARS = 300  # of a file that the agent may have read in part
WHOLE_RATIO = 1.15
OUTLINE_PROBABILITY = 0.5
SHARED_WITH_PINS = 0.1  # from this probability of the best file, pinned ones get half the room


Place = tuple[File, int]  # a span, by its index


class Tier(StrEnum):
    HOT = "hot"
    WARM = "warm"
    COLD = "cold"


@dataclass(frozen=True)
class Part:
    """One file's share of the reply."""

    file: File
    spans: tuple[int, ...] = ()  # the indexes of those to send, in order
    with_outline: bool = False
    pointer: tuple[int, int] | None = None  # the lines to name, if no code is sent

    @property
    def tier(self) -> Tier:
        return Tier.HOT if self.spans else Tier.WARM

    @property
    def chars(self) -> int:
        code = int(self.file.document.spans[list(self.spans), SpanColumn.CHARS].sum())
        headers = 1 + int((np.diff(self.spans) > 1).sum())
        return (
            code + headers * (len(self.file.path) + HEADER_CHARS * bool(code) + 12) + OUTLINE_CHARS * self.with_outline
        )


class Window(Protocol):
    """What the agent has already."""

    def lacks(self, file: File) -> Bools:
        """For each span, whether it may be sent: the agent does not have it, and the disk still does."""

    def has_path(self, file: File) -> bool: ...

    def has_outline(self, file: File) -> bool: ...


def plan(ranking: Ranking, room: int, window: Window, stakes: Stakes, pinned: Sequence[File] = ()) -> list[Part]:
    """The parts, best first, that should come to about `room` characters at most."""
    room -= FRAME_CHARS
    parts = _pinned(pinned, room // 2 if ranking.needs_code >= SHARED_WITH_PINS else room, window)
    room -= sum(part.chars for part in parts)
    files = [ranked for ranked in ranking.files if ranked.file not in pinned and _has_words(ranked.file)]
    likely = [ranked for ranked in files if ranked.probability >= stakes.code_probability]
    stakes = stakes.in_view_of(ranking)
    for ranked in sorted(likely, key=lambda each: -each.probability - each.to_change):
        if part := _code(ranked, room, window, stakes):
            parts.append(part)
            room -= part.chars
    sent = {part.file for part in parts}
    least = max(stakes.path_probability, stakes.path_share * ranking.needs_code)
    others = [ranked for ranked in files if ranked.file not in sent and ranked.probability >= least]
    return parts + _paths(others, room, window, stakes, is_alone=not parts)


def take(places: Iterable[Place], room: int, window: Window) -> list[Part]:
    """These spans, in this order and as far as they fit."""
    chosen: dict[File, list[int]] = {}
    lacks = cache(window.lacks)  # which hashes the whole file
    room -= FRAME_CHARS
    for file, span in places:
        chars = Part(file, (span,)).chars
        if chars <= room and span not in chosen.get(file, ()) and lacks(file)[span]:
            chosen.setdefault(file, []).append(span)
            room -= chars
    return [Part(file, tuple(sorted(spans))) for file, spans in chosen.items()]


def _has_words(file: File) -> bool:
    return bool(file.document.spans[:, SpanColumn.TERMS].any())


def _code(ranked: RankedFile, room: int, window: Window, stakes: Stakes) -> Part | None:
    """The file whole if that is worth it and fits, else the functions that are."""
    file = ranked.file
    waste = stakes.waste * (1 - ranked.probability)
    worth = ROUND_CHARS * (stakes.soon * ranked.soon + stakes.later * ranked.probability)
    gains = _gains(ranked, worth, waste, stakes)
    affordable = (worth - stakes.file_chars) / (waste + stakes.surplus)  # characters
    if ranked.is_probed:
        affordable = min(affordable, PASSAGES_CHARS)
    has_pieces = gains.clip(0).sum() > stakes.file_chars
    if not has_pieces and affordable < (MIN_REST_CHARS if ranked.is_known else file.document.chars):
        return None  # before the file is read from the disk
    lacking = window.lacks(file)
    whole = Part(file, tuple(lacking.nonzero()[0].tolist()))
    spans = best_units(file.document, gains, lacking, room - OUTLINE_CHARS, _header_chars(file)) if has_pieces else ()
    pieces = Part(file, spans, _wants_outline(ranked) and not window.has_outline(file))
    # Pieces of a file that is not much larger would only make the agent read it.
    most = max(affordable, pieces.chars * WHOLE_RATIO + SMALL_FILE_CHARS * ranked.probability if spans else 0)
    if whole.spans and whole.chars <= min(room, most):
        return whole
    return pieces if spans else None


def _gains(ranked: RankedFile, worth: float, waste: float, stakes: Stakes) -> Floats:
    """What each span is expected to gain, in characters."""
    chars: Floats = ranked.file.document.spans[:, SpanColumn.CHARS].astype(np.float64)
    won: Floats = np.zeros(len(chars))
    lost = chars
    if ranked.read is not None:
        read_chars = max(stakes.read_chars, stakes.read_share * float(chars @ ranked.read))
        won = chars * ranked.read * worth / read_chars
        lost = chars * (waste + stakes.aside * (1 - ranked.read))
    elif ranked.sought is not None:
        rounds = (stakes.edit_site * ranked.to_change + stakes.subject * ranked.probability**3) * ranked.sought
        if ranked.names_a_function:
            rounds += stakes.named * ranked.probability * chars * ranked.named / (chars @ ranked.named)
        won = ROUND_CHARS * rounds
    if ranked.proposed is not None:
        shares = chars * ranked.proposed / (chars @ ranked.proposed)
        won = won + ROUND_CHARS * stakes.proposed * ranked.probability**3 * shares
    return won - lost


def _wants_outline(ranked: RankedFile) -> bool:
    """Whether the agent may go on to look for another part of the file."""
    is_settled = ranked.names_a_function or ranked.file.role == Role.CHANGELOG
    return ranked.probability >= OUTLINE_PROBABILITY and not is_settled


def _header_chars(file: File) -> int:
    return len(file.path) + HEADER_CHARS


def _top(file: File, wanted: Bools, room: int) -> Part | None:
    """The first of the wanted spans, as many as fit."""
    spans = wanted.nonzero()[0]
    fitting = spans[file.document.spans[spans, SpanColumn.CHARS].cumsum() + _header_chars(file) <= room]
    return Part(file, tuple(fitting.tolist())) if len(fitting) else None


def _paths(files: list[RankedFile], room: int, window: Window, stakes: Stakes, is_alone: bool) -> list[Part]:
    """Paths cost next to nothing, and spare a search."""
    parts: list[Part] = []
    total = 0.0
    for ranked in files:
        if len(parts) == stakes.max_paths:
            break
        if ranked.is_known or window.has_path(ranked.file):
            continue
        part = Part(ranked.file, pointer=_pointer(ranked))
        if part.chars <= room:
            parts.append(part)
            room -= part.chars
            total += ranked.probability
    return [] if is_alone and total < stakes.paths_probability else parts


def _pointer(ranked: RankedFile) -> tuple[int, int]:
    """The best span's lines if it stands out, else the whole file's."""
    if ranked.sought is not None and ranked.sought.max() > 0.3 and ranked.file.document.chars > MAX_UNIT_CHARS:
        return ranked.best_spans(1)[0]
    return 1, len(ranked.file.document.flags)


def _pinned(files: Sequence[File], room: int, window: Window) -> list[Part]:
    """Whole files while they fit; the others wait for a later prompt. A first one that is too large gives its top."""
    parts: list[Part] = []
    for file in files:
        lacking = window.lacks(file)
        part = _top(file, lacking, room)
        if part and (len(part.spans) == lacking.sum() or (lacking[0] and not parts)):
            parts.append(part)
            room -= part.chars
    return parts
