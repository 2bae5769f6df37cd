"""Which features are behind a file's score."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ctxrouted.arrays import Floats
from ctxrouted.rank.memory_signals import MemorySignals
from ctxrouted.rank.network import Features, Network, as_matrix

MAX_REASONS = 5
MIN_EFFECT = 0.05


@dataclass(frozen=True)
class Reason:
    feature: str
    value: float
    effect: float  # on the file's log-odds, against having the candidates' mean value


@dataclass(frozen=True)
class Reasons:
    """Worked out only for the files that someone asks about."""

    paths: list[str]
    features: Features
    network: Network
    memory: MemorySignals | None
    gains: Floats  # from memory

    def of(self, path: str) -> list[Reason]:
        column, matrix = self.paths.index(path), self._matrix
        # A lone file has no others to be set against.
        typical = matrix.mean(axis=1) if len(self.paths) > 1 else np.zeros(len(matrix))
        own = matrix[:, column : column + 1]
        levelled = np.where(np.eye(len(matrix), dtype=np.bool_), typical[:, None], own)
        effects = self.network.score_matrix(own) - self.network.score_matrix(levelled)
        reasons = [
            Reason(self.network.features[row], round(float(own[row, 0]), 2), round(float(effects[row]), 2))
            for row in np.argsort(-abs(effects))[:MAX_REASONS]
        ]
        return self._from_memory(path, float(self.gains[column])) + reasons

    @cached_property
    def _matrix(self) -> Floats:
        return as_matrix(self.features, self.network.features)

    def _from_memory(self, path: str, gain: float) -> list[Reason]:
        """All that memory adds goes under the name of its most telling part."""
        if not (memory := self.memory) or abs(gain) < MIN_EFFECT:
            return []
        parts = {"keyword": memory.keyword, "topic": memory.topic, "heat": memory.heat, "lasting_heat": memory.lasting}
        name = next((name for name, part in parts.items() if path in part), "used_together")
        return [Reason(name, round(parts.get(name, {}).get(path, 0), 2), round(gain, 2))]
