"""A map of the repository: its parts, their entry points, and the most used definitions of its central files."""

import re
from collections import Counter
from itertools import accumulate

import numpy as np

from ctxroute.repo.roles import Role
from ctxroute.text.query import parse_query
from ctxrouted.arrays import Floats, largest, sums
from ctxrouted.engine.overview import overview
from ctxrouted.engine.symbols import heading
from ctxrouted.engine.view import View
from ctxrouted.index.document import SpanColumn
from ctxrouted.index.keys import Field, keys_of
from ctxrouted.index.loader import File
from ctxrouted.index.syntax.records import Symbol
from ctxrouted.pack.budget import estimate_tokens

MAX_FILES = 400
MAX_SYMBOLS = 8  # of one file, so that no large file crowds the others out
QUERY_SHARE = 0.6  # the files that a query finds come before those that they depend on
BLOCK_SHARE = 0.3  # of the budget, for the parts and again for the entry points
HELPER_SHARE = 0.3

_HELPER = re.compile(
    r"(?:^|[/_.-])(?:utils?|helpers?|ui|icons?|logger|logging|scripts?|extra|bin)[/_.-]", re.IGNORECASE
)


def repo_map(view: View, tokens: int, query: str = "") -> str:
    """Around a query, it has the definitions alone."""
    scores, preferred = centrality(view, query)
    blocks = (
        [] if preferred else list(filter(None, (_first_lines(each, tokens * BLOCK_SHARE) for each in overview(view))))
    )
    tokens -= sum(estimate_tokens(block) + 1 for block in blocks)
    files = filter(None, map(view.at, largest(scores, MAX_FILES))) if preferred else _for_a_newcomer(view, scores)
    for file in files:
        if not (len(file.document.symbols) and file.is_legible):
            continue
        for count in (MAX_SYMBOLS if preferred else MAX_SYMBOLS // 2, 2, 1):
            block = "\n".join(
                [heading(file), *view.numbered(file, _leading_lines(view, file, count, preferred.get(file.path, [])))]
            )
            if (cost := estimate_tokens(block) + 1) <= tokens:
                blocks.append(block)
                tokens -= cost
                break
        if tokens < 15:
            break
    return "\n\n".join(blocks)


def centrality(view: View, query: str = "") -> tuple[Floats, dict[str, list[int]]]:
    """PageRank by slot, personalised by the query if there is one; and the symbols that the query points to."""
    snapshot = view.snapshot
    is_source = snapshot.live & (snapshot.facts["role"] == Role.SOURCE)
    match = view.match(parse_query(query))
    if not match.spans:
        scores = snapshot.graph.uses.pagerank((is_source if is_source.any() else snapshot.live) * 1.0, steps=40)
        return scores * snapshot.live, {}
    seeds = np.zeros(len(snapshot.files))
    preferred = {}
    for path, share in match.files.shares(MAX_FILES).items():
        seeds[snapshot.slots[path]] = share
        spans = match.spans[path]
        symbols = spans.file.document.spans[largest(spans.shares, 3), SpanColumn.SYMBOL].tolist()
        preferred[path] = [symbol - 1 for symbol in symbols if symbol]
    return (
        QUERY_SHARE * seeds + (1 - QUERY_SHARE) * snapshot.graph.uses.pagerank(seeds, steps=40)
    ) * snapshot.live, preferred


def _first_lines(lines: list[str], tokens: float) -> str:
    """As many as fit, if that is more than the heading."""
    costs = accumulate(estimate_tokens(line) + 1 for line in lines)
    kept = [line for line, cost in zip(lines, costs, strict=True) if cost <= tokens]
    return "\n".join(kept) if len(kept) > 1 else ""


def _for_a_newcomer(view: View, scores: Floats) -> list[File]:
    """The central source files. A helper is used by all and tells of nothing, so a file must also be of substance."""
    snapshot = view.snapshot
    is_source = snapshot.facts["role"] == Role.SOURCE
    substance = np.sqrt(snapshot.facts["name_terms"].clip(max=200)) * np.log(
        2 + snapshot.graph.uses.degrees(len(scores))
    )
    merits = np.sqrt(scores) * substance * (is_source if is_source.any() else 1)
    earlier: Counter[str] = Counter()
    discounted = {}
    for slot in largest(merits, MAX_FILES):
        if (file := view.at(slot)) and file.language != "css":
            folder = file.path.rpartition("/")[0]
            is_helper = bool(_HELPER.search(file.path))
            discounted[file] = merits[slot] * (HELPER_SHARE if is_helper else 1) / np.sqrt(1 + earlier[folder])
            earlier[folder] += 1
    return sorted(discounted, key=lambda file: -discounted[file])


def _leading_lines(view: View, file: File, count: int, preferred: list[int]) -> list[int]:
    """The first lines of the symbols that other files use most, with those of the classes around them."""
    symbols, find = file.document.all_symbols(), view.snapshot.postings.find
    names = [symbol.name for symbol in symbols]
    users, definers = (
        sums(find(keys_of(field, names)).key, None, len(names)) for field in (Field.REFERS, Field.DEFINES)
    )
    merit = (users + 0.5) / definers.clip(1) ** 2 * [_standing(symbol, symbols) for symbol in symbols]
    chosen = [
        symbols[index] for index in list(dict.fromkeys([*preferred[:3], *largest(merit, count).tolist()]))[:count]
    ]
    return [
        each.line for symbol in chosen for each in (symbol, *([symbols[symbol.parent]] if symbol.parent >= 0 else []))
    ]


def _standing(symbol: Symbol, symbols: list[Symbol]) -> float:
    """How much a definition of this kind tells of its file."""
    if symbol.kind == "key" or (symbol.parent >= 0 and symbols[symbol.parent].kind == "function"):
        return 0.05
    return 0.2 if symbol.kind == "constant" or symbol.name[:1] == "_" else 1
