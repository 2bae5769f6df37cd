"""Boosted decision trees on named features. They ship as data, and numpy walks all of them at once."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ctxrouted.arrays import Floats, Ints, sums
from ctxrouted.rank.network import Features, as_matrix, sigmoid

TREES_FILE = Path(__file__).with_name("trees.npz")
MISSING = -1000.0  # in place of NaN; below every real value, so that one split can set it apart


@dataclass(frozen=True, eq=False)
class Trees:
    """The nodes of all trees, numbered through. A node's children are `left` and `left + 1`; a leaf is its own."""

    features: tuple[str, ...]
    roots: Ints
    feature: Ints
    threshold: Floats  # to the right if the value is greater; infinite for a leaf
    left: Ints
    value: Floats  # in log-odds
    depth: int

    def probabilities(self, features: Features) -> Floats:
        *_, leaves = self._walk(rows_for(features, self.features))
        return sigmoid(self.value[leaves].sum(axis=1))

    def effects(self, rows: Floats) -> Floats:
        """For each row and feature, how far the splits on that feature moved the row's log-odds."""
        nodes = np.array(list(self._walk(rows)))
        cells = self.feature[nodes[:-1]] + rows.shape[1] * np.arange(len(rows))[:, None]
        return sums(cells.ravel(), np.diff(self.value[nodes], axis=0).ravel(), rows.size).reshape(rows.shape)

    def _walk(self, rows: Floats) -> Iterator[Ints]:
        """For each row and tree, the node that is reached at each depth."""
        values = rows.ravel()
        starts = rows.shape[1] * np.arange(len(rows))[:, None]
        nodes = np.tile(self.roots, (len(rows), 1))
        yield nodes
        for _ in range(self.depth):
            nodes = self.left.take(nodes) + (
                values.take(self.feature.take(nodes) + starts) > self.threshold.take(nodes)
            )
            yield nodes


Forests = Mapping[str, Trees]  # by what they foretell: wanted, soon, edited and passages


def rows_for(features: Features, names: tuple[str, ...]) -> Floats:
    """A row for each file or span, and a column for each named feature."""
    rows = np.ascontiguousarray(as_matrix(features, names).T)
    rows[np.isnan(rows)] = MISSING
    return rows


@cache
def shipped_forests() -> Forests:
    return load_forests(TREES_FILE)


def load_forests(path: Path) -> Forests:
    with np.load(path) as saved:
        return {name: _trees(saved, name) for name in dict.fromkeys(key.partition(".")[0] for key in saved)}


def _trees(saved: Mapping[str, np.ndarray], name: str) -> Trees:
    roots, feature, left = (saved[f"{name}.{part}"].astype(np.intp) for part in ("roots", "feature", "left"))
    threshold, value, depth = (saved[f"{name}.{part}"] for part in ("threshold", "value", "depth"))
    return Trees(tuple(saved[f"{name}.features"].tolist()), roots, feature, threshold, left, value, int(depth))
