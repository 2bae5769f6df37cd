"""How a project's files have been used across conversations: which lately, and which together."""

from collections import defaultdict
from collections.abc import Mapping

from ctxrouted.memory.activity import Kind
from ctxrouted.memory.heat import LASTING_HALF_LIFE, cooled

MAX_TURN_FILES = 20  # a turn that reads more is exploring, and its later files are not linked
MAX_OPEN_TURNS = 200

_WEIGHTS = {Kind.EDIT: 1.0, Kind.READ: 0.5}


class Usage:
    """It hears only of what the agent did. What ctxroute sent would just confirm ctxroute's own guesses."""

    def __init__(self) -> None:
        self._edited_at: dict[str, float] = {}
        self._uses: defaultdict[str, float] = defaultdict(float)
        self._pairs: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
        self._turns: dict[str, dict[str, float]] = {}

    def add(self, turn: str, path: str, kind: Kind, at: float) -> None:
        if kind == Kind.EDIT:
            self._edited_at[path] = max(at, self._edited_at.get(path, 0))
        files = self._turns.setdefault(turn, {})
        gain = _WEIGHTS.get(kind, 0) - files.get(path, 0)
        if gain > 0 and (path in files or len(files) < MAX_TURN_FILES):
            self._uses[path] += gain
            for other in files.keys() - {path}:
                self._pairs[path][other] += gain * files[other]
                self._pairs[other][path] += gain * files[other]
            files[path] = _WEIGHTS[kind]
        if len(self._turns) > MAX_OPEN_TURNS:
            del self._turns[next(iter(self._turns))]

    def lasting_heat(self, now: float) -> dict[str, float]:
        recent = {path: max(now - at, 0) for path, at in self._edited_at.items() if now - at < 7 * LASTING_HALF_LIFE}
        return {path: cooled(age, LASTING_HALF_LIFE) for path, age in recent.items()}

    def companions(self, seeds: Mapping[str, float]) -> dict[str, float]:
        """For each file, how often it was used in the same turn as the seeds were."""
        scores: defaultdict[str, float] = defaultdict(float)
        for seed, weight in seeds.items():
            for other, together in self._pairs.get(seed, {}).items():
                scores[other] += weight * together / (self._uses[seed] + 1)
        return scores
