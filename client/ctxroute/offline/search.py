"""A keyword search with no index: read the likeliest files first, and stop when time is up."""

import math
import os
import re
import time
from bisect import bisect
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from ctxroute.agents.events import Place
from ctxroute.privacy.redact import redact
from ctxroute.privacy.visibility import Visibility
from ctxroute.repo.roles import Role, role_of
from ctxroute.repo.sources import Reader
from ctxroute.text.query import Query, parse_query, shared_ending
from ctxroute.text.wrapper import place, wrap

SEARCH_SECONDS = 0.78
MAX_PATHS = 5
MAX_TERMS = 20
MAX_CANDIDATES = 20_000
# Bytes read times terms sought: about 0.1 s of searching. A bound on work keeps the answer the same on a busy machine.
MAX_WORK = 160_000_000
WINDOW_LINES = 20

_ROLE_WEIGHTS = {Role.SOURCE: 1.0, Role.CONFIG: 0.6, Role.DOC: 0.5, Role.TEST: 0.5}
_OTHER_ROLES = 0.3
_DEFINERS = (b"def ", b"class ", b"function ", b"func ", b"fn ", b"fun ", b"struct ", b"type ", b"const ", b") ")


@dataclass(frozen=True)
class Hit:
    path: str
    score: float
    start: int
    end: int


@dataclass(frozen=True)
class _Scanned:
    path: str
    text: bytes  # in lower case
    counts: dict[bytes, int]


def cold_context(root: Path, where: Place, prompt: str) -> str:
    query = parse_query(prompt)
    hits = cold_search(root, where, query, MAX_PATHS, only_if_needed=True)
    hits = [hit for hit in hits if hit.score >= hits[0].score / 2]
    lines = [redact(place(hit.path, hit.start, hit.end)) for hit in hits]
    return wrap(["Keyword matches, best first:\n" + "\n".join(lines)] if lines else [])


def cold_search(root: Path, where: Place, query: Query, limit: int, *, only_if_needed: bool = False) -> list[Hit]:
    deadline = time.monotonic() + SEARCH_SECONDS
    weights = _needles(query)
    if not weights or (only_if_needed and len(weights) < 2 and not query.names and not query.mentions):
        return []
    visibility = Visibility(root, where)
    try:
        paths = visibility.candidates(SEARCH_SECONDS)
    except TimeoutError:
        return []
    named = _named(query, paths)
    attached = {mention.path for mention in query.mentions if mention.attached}
    if len(paths) > MAX_CANDIDATES:
        paths = [*named, *_by_name(paths, weights)]
    priors = {path: _ROLE_WEIGHTS.get(role_of(path), _OTHER_ROLES) for path in paths if path not in attached}
    ordered = sorted(priors, key=lambda path: (path not in named, -priors[path]))
    scanned = _scan(root, (path for path in ordered if not visibility.hides(path)), list(weights), deadline)
    weights = _with_rarity(weights, scanned)
    mean_size = sum(len(file.text) for file in scanned) / max(len(scanned), 1) + 1
    scores = {file.path: _score(file, weights, mean_size) * priors[file.path] for file in scanned}
    top = max(scores.values(), default=0) or 1
    for path in named.keys() & scores.keys():
        scores[path] += top * 0.6
    best = sorted((file for file in scanned if scores[file.path]), key=lambda file: -scores[file.path])[:limit]
    if only_if_needed and not any(file.path in named or _is_evident(file, query, weights) for file in best):
        return []
    return [Hit(file.path, scores[file.path], *_best_lines(file, weights, named.get(file.path, 0))) for file in best]


def _needles(query: Query) -> dict[bytes, float]:
    """Substrings to look for. A stem less its changed ending matches every form of the word."""
    lowered = query.text.lower()
    weights: dict[str, float] = {}
    for term, count in query.terms.items():
        needle = term if term in lowered else term[:-1]
        if needle in lowered and len(needle.encode()) > 2 and not needle.isdigit():
            weights[needle] = 1 + math.log(count) + 2 * (term in query.title) + len(needle) / 100
    for name in sorted(query.names):
        if "_" in name.strip("_"):
            weights[name.lower()] = 2 + math.log(query.words[name] or 1) + 2 * (name in query.text.partition("\n")[0])
    return {needle.encode(): weights[needle] for needle in sorted(weights, key=lambda n: -weights[n])[:MAX_TERMS]}


def _named(query: Query, paths: list[str]) -> dict[str, int]:
    """The files that the prompt names beyond doubt, each with the line that it gives."""
    names = {mention.path.rpartition("/")[2] for mention in query.mentions}
    namesakes = [path for path in paths if path.rpartition("/")[2] in names]
    named = {}
    for mention in query.mentions:
        overlaps = {path: shared_ending(mention.path, path) for path in namesakes}
        best = [path for path, overlap in overlaps.items() if overlap and overlap == max(overlaps.values())]
        if len(best) == 1:
            named[best[0]] = mention.line
    return named


def _by_name(paths: list[str], weights: dict[bytes, float]) -> list[str]:
    """In a tree far too large to read, the files whose paths hold the prompt's rarer words."""
    text = os.fsencode("\0".join(paths)).lower()
    ends, scores = list(accumulate(len(line) + 1 for line in text.split(b"\0"))), Counter[int]()
    for needle, weight in weights.items():
        if 0 < (count := text.count(needle)) < MAX_CANDIDATES:
            gain = round(100 * weight * math.log(len(paths) / count))
            scores.update({bisect(ends, match.start()): gain for match in re.finditer(re.escape(needle), text)})
    return [paths[number] for number, _ in scores.most_common(MAX_CANDIDATES // 10)] or paths[:MAX_CANDIDATES]


def _scan(root: Path, paths: Iterable[str], needles: list[bytes], deadline: float) -> list[_Scanned]:
    reader, scanned, work = Reader(root), [], 0
    for path in paths:
        if work > MAX_WORK or time.monotonic() > deadline:
            break
        if text := (reader.read(path) or b"").lower():
            work += (len(text) + 2000) * (len(needles) + 4)  # opening and reading cost too
            scanned.append(_Scanned(path, text, {needle: n for needle in needles if (n := text.count(needle))}))
    return scanned


def _with_rarity(weights: dict[bytes, float], scanned: list[_Scanned]) -> dict[bytes, float]:
    holders = Counter(needle for file in scanned for needle in file.counts)
    return {needle: w * math.log(1 + len(scanned) / (holders[needle] + 0.5)) for needle, w in weights.items()}


def _score(file: _Scanned, weights: dict[bytes, float], mean_size: float) -> float:
    """BM25, with extra for a term that is in the path."""
    damping = 1.2 * (0.4 + 0.6 * len(file.text) / mean_size)
    path = file.path.lower().encode(errors="replace")
    score = sum(weight * 0.5 for needle, weight in weights.items() if needle in path)
    return score + sum(weights[needle] * count / (count + damping) for needle, count in file.counts.items())


def _is_evident(file: _Scanned, query: Query, weights: dict[bytes, float]) -> bool:
    """Whether the file shows that the prompt is about this code, and does not merely share a few words with it."""
    if any(len(name) > 2 and name.lower().encode() in file.text for name in query.names):
        return True
    path = file.path.lower().encode(errors="replace")
    declared = [n for n in file.counts if n in path or any(word + n in file.text for word in _DEFINERS)]
    return len(file.counts) >= max(2, len(weights) / 2) and len(declared) >= (1 if len(file.counts) > 2 else 2)


def _best_lines(file: _Scanned, weights: dict[bytes, float], given: int) -> tuple[int, int]:
    """The window around the line that the prompt gives, else the one that opens on the best match."""
    lines = file.text.removesuffix(b"\n").split(b"\n")
    if 0 < given <= len(lines):
        return max(given - WINDOW_LINES // 2, 1), min(given + WINDOW_LINES // 2, len(lines))
    found = {
        n: terms for n, line in enumerate(lines) if (terms := {needle for needle in file.counts if needle in line})
    }

    def worth(first: int) -> float:
        window = set().union(*(found.get(number, ()) for number in range(first, first + WINDOW_LINES)))
        opening = 1 + any(word in lines[first] for word in _DEFINERS[:-1])
        return sum(weights[needle] for needle in window) + opening * sum(weights[needle] for needle in found[first])

    start = max(list(found)[:2000], key=worth, default=0)
    return start + 1, min(start + WINDOW_LINES, len(lines))
