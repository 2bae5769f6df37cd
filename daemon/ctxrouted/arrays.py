"""Array types, and the few array idioms that the index and the ranker share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]


def ranges(starts: Ints, counts: Ints) -> Ints:
    """`arange(start, start + count)` for each pair, joined."""
    ends = counts.cumsum(dtype=np.int64)
    joined: Ints = (starts - ends + counts).repeat(counts)
    joined += np.arange(len(joined))
    return joined


def labels(counts: Ints) -> Ints:
    """0 as often as the first count says, then 1, and so on."""
    return np.arange(len(counts)).repeat(counts)


def run_starts(values: Ints) -> Ints:
    """Where each run of equal values begins."""
    changes = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    return changes.nonzero()[0]


def sums(groups: Ints, values: Floats | Ints | Bools | None, size: int) -> Floats:
    """The total of `values` for each group, or the size of each group."""
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def largest(scores: Floats, count: int) -> Ints:
    """The indexes of the `count` highest scores above zero, best first."""
    chosen = np.argpartition(-scores, count)[:count] if len(scores) > count else np.arange(len(scores))
    chosen = chosen[scores[chosen] > 0]
    return chosen[np.argsort(-scores[chosen], kind="stable")]


def over_best(values: Floats) -> Floats:
    """Each value as a share of the highest, which makes scores comparable between prompts."""
    return values / max(float(values.max(initial=0)), 1e-9)


def resized(values: NDArray[Any], size: int) -> NDArray[Any]:
    """A copy with `size` rows, filled up with zeros."""
    copy = np.zeros((size, *values.shape[1:]), values.dtype)
    copy[: len(values)] = values
    return copy
