"""Features of a file's spans, for which of them the agent will read after a look-up."""

from collections.abc import Sequence

import numpy as np

from ctxroute.text.terms import WORD, terms_in
from ctxrouted.arrays import Floats, Ints, sums
from ctxrouted.index.document import KINDS, SpanColumn, SymbolColumn
from ctxrouted.index.keys import Field, keys_of
from ctxrouted.index.loader import File
from ctxrouted.rank.network import Features
from ctxrouted.rank.situation import Situation, Use

MAX_LINES = 200
MAX_WORDS = 6  # of a search's pattern


def passage_features(file: File, situation: Situation) -> Features:
    document = file.document
    start, end, symbol = document.spans[:, : SpanColumn.CHARS].T.astype(np.int64)
    searches = [search for each in reversed(situation.trail.rounds) for search in each.searches]
    shown = [search.found[file.path] for search in searches if search.found.get(file.path)]
    hits = shown[0] if shown else []
    words = WORD.findall(searches[0].pattern)[:MAX_WORDS] if searches else []
    defined = [line + 1 for key in keys_of(Field.DEFINES, words).tolist() for line in document.lines_of(key).tolist()]
    terms = [each[-1] for each in map(terms_in, words) if each]
    holding = [line + 1 for key in keys_of(Field.TEXT, terms).tolist() for line in document.lines_of(key).tolist()]
    use = situation.remembered.uses.get(file.path, Use())
    ranges = [(first, last) for first, last in use.ranges if first]
    symbols = np.vstack([np.zeros((1, len(SymbolColumn)), np.int64), document.symbols])[symbol].T
    matched = situation.trail.request.spans.get(file.path)
    shares = matched.shares if matched and matched.file.digest == file.digest else np.full(len(start), np.nan)
    last_round = situation.trail.rounds[-1] if situation.trail.rounds else None
    return {
        **_near("hit", hits, start, end, symbol),
        **_near("earlier_hit", [line for lines in shown[1:] for line in lines], start, end, symbol),
        **_near("definition", defined, start, end, symbol),
        **_near("word", holding, start, end, symbol),
        "start": start,
        "to_end": len(document.flags) - end,
        "position": start / len(document.flags),
        "file_lines": len(document.flags),
        "is_function": (symbol > 0) & (symbols[SymbolColumn.KIND] == KINDS.index("function")),
        "symbol_lines": symbols[SymbolColumn.END] - symbols[SymbolColumn.START],
        "share": shares,
        "share_of_best": shares / shares.max(),
        "share_of_symbol": np.bincount(symbol, shares)[symbol],
        "was_read": np.array(
            [any(first <= a and b <= last for first, last in ranges) for a, b in zip(start, end, strict=True)]
        ),
        "after_last_read": start - ranges[-1][1] if ranges else np.nan,
        "before_last_read": ranges[-1][0] - end if ranges else np.nan,
        "last_read_lines": ranges[-1][1] - ranges[-1][0] if ranges else np.nan,
        "times_read": use.reads,
        "times_edited": use.edits,
        "was_just_hit": bool(last_round and any(file.path in search.found for search in last_round.searches)),
        "was_just_read": bool(last_round and any(read.path == file.path for read in last_round.reads)),
        "is_subagent": situation.is_subagent,
    }


def _near(name: str, lines: Sequence[int], start: Ints, end: Ints, symbol: Ints) -> Features:
    """How each span lies to these lines: how far after the one before it, and how far before the next."""
    marks = np.unique(np.array(lines[:MAX_LINES], np.int64))
    padded: Floats = np.concatenate([[np.nan], marks, [np.nan]])
    following = marks.searchsorted(end, "right")
    inside = following - marks.searchsorted(start)
    return {
        f"after_{name}": (start - padded[following]).clip(0),
        f"before_{name}": padded[following + 1] - end,
        f"{name}s_before": following,
        f"{name}s_in_symbol": sums(symbol, inside, 1)[symbol] * (symbol > 0),
        f"{name}s": len(marks),
    }
