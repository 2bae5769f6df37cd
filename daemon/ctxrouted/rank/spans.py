"""The spans of the candidate files, side by side in arrays, with where the prompt's keys fall in them."""

from dataclasses import dataclass

import numpy as np

from ctxrouted.arrays import Ints, labels, ranges
from ctxrouted.index.document import Document, SpanColumn


@dataclass(frozen=True)
class Hits:
    """Each line on which each sought key occurs, ordered by file, key and line."""

    key: Ints
    line: Ints  # counted through all the files
    span: Ints


class SpanTable:
    def __init__(self, documents: list[Document]) -> None:
        self.documents = documents
        self.columns = np.concatenate([document.spans for document in documents]).T.astype(np.int64)
        self.counts = np.array([len(document.spans) for document in documents])
        self.file = labels(self.counts)
        self.first = self.counts.cumsum() - self.counts  # each file's first span
        line_counts = np.array([len(document.flags) for document in documents])
        self.first_line = line_counts.cumsum() - line_counts
        self.starts = self.columns[SpanColumn.START] - 1 + self.first_line[self.file]
        self.starts[self.first] = self.first_line
        self._span_of_line = labels(np.diff(self.starts, append=line_counts.sum()))

    def __len__(self) -> int:
        return len(self.file)

    def hits(self, keys: Ints) -> Hits:
        bounds = np.concatenate([keys, keys + np.uint32(1)])
        found = np.array([d.offsets[d.keys.searchsorted(bounds)] for d in self.documents], np.int64)
        starts, counts = found[:, : len(keys)], found[:, len(keys) :] - found[:, : len(keys)]
        positions = ranges(starts.ravel(), counts.ravel())
        totals = counts.sum(axis=1)
        ends = totals.cumsum().tolist()
        parts = [d.lines[positions[a:b]] for d, a, b in zip(self.documents, [0, *ends], ends, strict=False)]
        line = np.concatenate(parts) + self.first_line.repeat(totals)
        return Hits(np.tile(np.arange(len(keys)), len(totals)).repeat(counts.ravel()), line, self._span_of_line[line])
