"""Named features in, scores out."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from ctxrouted.arrays import Bools, Floats, Ints

Features = Mapping[str, Floats | Ints | Bools]


@cache
def _weights() -> dict[str, dict[str, float]]:
    return json.loads(files(__package__).joinpath("weights.json").read_bytes())  # type: ignore[no-any-return]


def score(stage: str, features: Features) -> Floats:
    return np.sum([weight * features[name] for name, weight in _weights()[stage].items() if name in features], axis=0)  # type: ignore[no-any-return]


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max())
    return odds / odds.sum()  # type: ignore[no-any-return]
