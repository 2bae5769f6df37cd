"""Named features in, scores out: small fitted networks, whose parameters ship as data."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ctxrouted.arrays import Bools, Floats, Ints

VARIANTS = {True: "with_vectors", False: "without_vectors"}
WEIGHTS_FILE = Path(__file__).with_name("weights.json")


# A single number stands for a feature of the prompt, which is the same for every row.
Features = dict[str, Floats | Ints | Bools | float]


@dataclass(frozen=True, eq=False)
class Network:
    """A linear score, plus one hidden layer if it has any units."""

    features: tuple[str, ...]
    first: Floats  # a row for the linear score, then one for each unit; a column for each feature
    biases: Floats
    second: Floats  # a weight for each unit

    def score(self, features: Features) -> Floats:
        return self.score_matrix(as_matrix(features, self.features))

    def score_matrix(self, matrix: Floats) -> Floats:
        inner = self.first @ matrix + self.biases[:, None]
        scores: Floats = inner[0] + self.second @ np.maximum(inner[1:], 0)
        return scores

    def to_json(self) -> dict[str, Any]:
        def rounded(values: Floats) -> list[float]:
            return [float(f"{value:.4g}") for value in values]

        weights = dict(zip(self.features, map(rounded, self.first.T), strict=True))
        return {"features": weights, "biases": rounded(self.biases), "second": rounded(self.second)}

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> "Network":
        first, biases, second = (
            np.array(v, np.float32) for v in ([*data["features"].values()], data["biases"], data["second"])
        )
        return Network(tuple(data["features"]), np.ascontiguousarray(first.T), biases, second)


Networks = Mapping[str, Network]  # by stage: terms, shortlist, files, spans and gate


@cache
def shipped_networks() -> dict[bool, Networks]:
    return load_networks(WEIGHTS_FILE)


def load_networks(path: Path) -> dict[bool, Networks]:
    """Read every stage's network, for an index with vectors and for one without."""
    saved = json.loads(path.read_bytes())
    return {
        with_vectors: {stage: Network.from_json(data) for stage, data in saved[name].items()}
        for with_vectors, name in VARIANTS.items()
    }


def as_matrix(features: Features, names: tuple[str, ...]) -> Floats:
    """A row for each named feature."""
    matrix = np.empty((len(names), max(getattr(values, "size", 1) for values in features.values())), np.float32)
    for row, name in zip(matrix, names, strict=True):
        row[:] = features[name]
    return matrix


def rows_of(features: Features, rows: Ints) -> Features:
    return {name: values[rows] if isinstance(values, np.ndarray) else values for name, values in features.items()}


def softmax(scores: Floats) -> Floats:
    odds: Floats = np.exp(scores - scores.max())
    return odds / float(odds.sum())


def sigmoid(scores: Floats) -> Floats:
    odds: Floats = np.exp(scores.clip(-30, 30))
    return odds / (1 + odds)
