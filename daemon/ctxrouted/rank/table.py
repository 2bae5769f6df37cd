"""The lines, spans and symbols of the candidate files, side by side in arrays."""

from dataclasses import dataclass

import numpy as np

from ctxrouted.arrays import Floats, Ints, labels, ranges
from ctxrouted.index.document import Document, SpanColumn, SymbolColumn


@dataclass(frozen=True)
class Hits:
    """Each line on which each sought key occurs, ordered by file, key and line."""

    key: Ints
    line: Ints
    span: Ints


class SpanTable:
    """Lines, spans and symbols are numbered through all the files. Each file has a symbol for what lies in no other."""

    def __init__(self, documents: list[Document]) -> None:
        self.documents = documents
        self.columns = np.concatenate([document.spans for document in documents]).T.astype(np.int64, order="C")
        self.counts, self.first = _blocks([len(document.spans) for document in documents])
        self.file = labels(self.counts)

        self.flags = np.concatenate([document.flags for document in documents])
        _, self.first_line = _blocks([len(document.flags) for document in documents])
        self.starts = self.columns[SpanColumn.START] - 1 + self.first_line[self.file]
        self.starts[self.first] = self.first_line
        self.span_of_line = labels(np.diff(self.starts, append=len(self.flags)))

        rows = [part for document in documents for part in (_NO_SYMBOL, document.symbols)]
        self.symbols = np.concatenate(rows).T.astype(np.int64, order="C")
        symbol_counts, first_symbol = _blocks([len(document.symbols) + 1 for document in documents])
        self.symbol = self.columns[SpanColumn.SYMBOL] + first_symbol[self.file]  # of each span
        self.parent = self.symbols[SymbolColumn.PARENT] + first_symbol.repeat(symbol_counts)  # of each symbol
        self.name_line = self.symbols[SymbolColumn.LINE] - 1 + self.first_line.repeat(symbol_counts)
        self.name_line[first_symbol] = -1

    def __len__(self) -> int:
        return len(self.file)

    def hits(self, *key_sets: Ints) -> list[Hits]:
        """For several sets at once, since visiting each file is much of the cost."""
        keys = np.concatenate(key_sets)
        bounds = np.concatenate([keys, keys + np.uint32(1)])
        found = np.array([d.offsets[d.keys.searchsorted(bounds)] for d in self.documents], np.int64)
        starts, counts = found[:, : len(keys)], found[:, len(keys) :] - found[:, : len(keys)]
        cuts = np.cumsum([len(each) for each in key_sets])[:-1]
        return list(map(self._gather, np.split(starts, cuts, axis=1), np.split(counts, cuts, axis=1)))

    def best_in_file(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values, self.first)

    def over_best_in_file(self, values: Floats) -> Floats:
        return values / (self.best_in_file(values) + 1e-9)[self.file]

    def _gather(self, starts: Ints, counts: Ints) -> Hits:
        positions, totals = ranges(starts.ravel(), counts.ravel()), counts.sum(axis=1)
        ends = totals.cumsum().tolist()
        parts = [d.lines.take(positions[a:b]) for d, a, b in zip(self.documents, [0, *ends], ends, strict=False)]
        line = np.concatenate(parts) + self.first_line.repeat(totals)
        key = np.tile(np.arange(counts.shape[1]), len(totals)).repeat(counts.ravel())
        return Hits(key, line, self.span_of_line[line])


_NO_SYMBOL = np.zeros((1, len(SymbolColumn)), np.uint16)


def _blocks(sizes: list[int]) -> tuple[Ints, Ints]:
    """The sizes, and where each block begins."""
    counts = np.array(sizes)
    return counts, counts.cumsum() - counts
