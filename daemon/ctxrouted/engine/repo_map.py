"""A map of the repository: the most used definitions of its most central files, within a budget."""

import numpy as np

from ctxroute.repo.roles import Role
from ctxroute.text.query import parse_query
from ctxrouted.arrays import Floats, largest, sums
from ctxrouted.engine.symbols import heading
from ctxrouted.engine.view import View
from ctxrouted.index.document import SpanColumn
from ctxrouted.index.keys import Field, keys_of
from ctxrouted.index.loader import File
from ctxrouted.pack.budget import estimate_tokens

MAX_FILES = 400
MAX_SYMBOLS = 8  # of one file, so that no large file crowds the others out
QUERY_SHARE = 0.6  # the files that a query finds come before those that they depend on


def repo_map(view: View, tokens: int, query: str = "") -> str:
    blocks: list[str] = []
    scores, preferred = centrality(view, query)
    for slot in largest(scores, MAX_FILES):
        file = view.at(slot)
        if file is None or not len(file.document.symbols):
            continue
        for count in (MAX_SYMBOLS, 3, 1):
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


def _leading_lines(view: View, file: File, count: int, preferred: list[int]) -> list[int]:
    """The first lines of the symbols that other files use most, with those of the classes around them."""
    symbols, find = file.document.all_symbols(), view.snapshot.postings.find
    names = [symbol.name for symbol in symbols]
    users, definers = (
        sums(find(keys_of(field, names)).key, None, len(names)) for field in (Field.REFERS, Field.DEFINES)
    )
    merit = (
        (users + 0.5)
        / definers.clip(1) ** 2
        * [0.2 if s.kind == "constant" or s.name[:1] == "_" else 1 for s in symbols]
    )
    chosen = [
        symbols[index] for index in list(dict.fromkeys([*preferred[:3], *largest(merit, count).tolist()]))[:count]
    ]
    return [
        each.line for symbol in chosen for each in (symbol, *([symbols[symbol.parent]] if symbol.parent >= 0 else []))
    ]
