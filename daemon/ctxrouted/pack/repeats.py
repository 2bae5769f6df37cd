"""Leaving out what the agent has already. The room that this frees is not filled with less likely code."""

from collections import defaultdict
from collections.abc import Mapping

from ctxrouted.memory.seen import Seen, hashes_of, marker
from ctxrouted.pack.plan import Part
from ctxrouted.pack.render import Excerpt
from ctxrouted.rank.ranking import RankedSpan

REMINDER_PROBABILITY = 0.2  # a span that the agent has read, and that is this likely, is pointed to once

_NAMED = marker("named")


def without_repeats(parts: list[Part], sources: Mapping[str, list[str]], seen: Seen) -> list[Part]:
    kept = []
    for part in parts:
        path, lines = part.file.path, sources[part.file.path]
        seen.keep_only(path, part.file.digest, lines)
        if code := [span for span in part.code if not seen.holds(path, _text(span, lines))]:
            kept.append(Part(part.file, code))
        elif part.code:
            best = max(part.code, key=lambda span: span.probability)
            if best.probability >= REMINDER_PROBABILITY and not seen.holds(path, _pointed_to(best, lines)):
                kept.append(Part(part.file, pointer=best))
        elif not seen.holds(path, _NAMED) and not seen.holds(path, _text(part.pointer or part.outline[0], lines)):
            kept.append(part)
    return kept


def now_seen(parts: list[Part], excerpts: list[Excerpt], sources: Mapping[str, list[str]]) -> dict[str, list[int]]:
    """What sending these adds to the agent's window, by path."""
    hashes: defaultdict[str, list[int]] = defaultdict(list)
    for excerpt in excerpts:
        hashes[excerpt.path] += hashes_of(sources[excerpt.path][excerpt.start - 1 : excerpt.end])
    for part in parts:
        hashes[part.file.path] += _NAMED
        for span in (*part.code, *filter(None, [part.pointer])):
            hashes[part.file.path] += _pointed_to(span, sources[part.file.path])
    return hashes


def _text(span: RankedSpan, lines: list[str]) -> list[int]:
    hashes = hashes_of(lines[span.start - 1 : span.end])
    return hashes[:-1] if "".join(lines[span.end : span.end + 1]).strip() else hashes  # less the pair with a blank line


def _pointed_to(span: RankedSpan, lines: list[str]) -> list[int]:
    return marker("span", lines[span.start - 1])
