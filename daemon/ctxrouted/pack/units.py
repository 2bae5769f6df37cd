"""Whole functions and sections: the pieces in which a large file is sent."""

import numpy as np

from ctxrouted.arrays import Bools, Floats, Ints, sums
from ctxrouted.index.document import KINDS, Document, SpanColumn, SymbolColumn

MAX_UNIT_CHARS = 5000  # a longer function is sent in parts


def best_units(document: Document, gains: Floats, lacking: Bools, room: int, header_chars: int) -> tuple[int, ...]:
    """The lacking spans of the functions that gain most for their size, in order."""
    units = _units(document)
    count = int(units[-1]) + 1
    sizes = sums(units, document.spans[:, SpanColumn.CHARS] * lacking, count) + header_chars
    totals = sums(units, gains * lacking, count) - header_chars
    is_chosen = np.zeros(count, np.bool_)
    for unit in np.argsort(-totals / sizes).tolist():
        if totals[unit] <= 0:
            break
        if sizes[unit] <= room:
            room -= sizes[unit]
            is_chosen[unit] = True
    return tuple(np.flatnonzero(is_chosen[units] & lacking).tolist())


def _units(document: Document) -> Ints:
    """A number for each span. The spans of a function or a section share one, unless it is very long."""
    spans = document.spans
    starts = np.ones(len(spans), np.bool_)
    symbols = document.symbols.astype(np.int64)
    symbols = symbols[symbols[:, SymbolColumn.KIND] != KINDS.index("class")]
    first = spans[:, SpanColumn.END].searchsorted(symbols[:, SymbolColumn.LINE])
    last = spans[:, SpanColumn.START].searchsorted(symbols[:, SymbolColumn.END], "right")
    before = np.append(0, spans[:, SpanColumn.CHARS].cumsum())
    joined = (last > first + 1) & (before[last] - before[first] <= MAX_UNIT_CHARS)
    for begin, end in zip(first[joined].tolist(), last[joined].tolist(), strict=True):
        starts[begin + 1 : end] = False
    units: Ints = starts.cumsum() - 1
    return units
