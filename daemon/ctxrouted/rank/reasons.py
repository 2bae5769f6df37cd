"""Which features are behind a file's probability."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ctxrouted.rank.network import Features
from ctxrouted.rank.trees import MISSING, Trees, rows_for

MAX_REASONS = 5


@dataclass(frozen=True)
class Reason:
    feature: str
    value: float
    effect: float  # on the file's log-odds


@dataclass(frozen=True)
class Reasons:
    """Worked out only for the files that someone asks about."""

    paths: list[str]
    features: Features
    trees: Trees
    floors: Mapping[str, Reason]  # for the files whose probability a rule has raised

    def of(self, paths: list[str]) -> list[list[Reason]]:
        """For each file, its own features that moved it most. Those of the moment move all files alike."""
        if not paths:
            return []
        names = self.trees.features
        rows = rows_for(self.features, names)[[self.paths.index(path) for path in paths]]
        effects = self.trees.effects(rows) * [isinstance(self.features[name], np.ndarray) for name in names]
        strongest = np.argsort(-abs(effects))[:, :MAX_REASONS].tolist()
        values = np.where(rows == MISSING, 0, rows)
        reasons = []
        for row, path in enumerate(paths):
            own = [self.floors[path]] if path in self.floors else []
            for column in strongest[row]:
                value = round(float(values[row, column]), 2)
                own.append(Reason(names[column], value, round(float(effects[row, column]), 2)))
            reasons.append(own)
        return reasons
