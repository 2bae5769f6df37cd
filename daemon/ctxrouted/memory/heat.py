"""Heat: how much a file has been worked on, cooling with time."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ctxrouted.memory.activity import Kind

# In seconds.
HALF_LIFE = 900  # within a conversation
LASTING_HALF_LIFE = 24 * 3600  # across them
WARMTH = {Kind.EDIT: 1.0, Kind.MENTION: 0.6, Kind.READ: 0.4, Kind.SEARCH: 0.15}


@dataclass(frozen=True, slots=True)
class Touch:
    """One time that an agent read, edited, searched or was told of a file."""

    at: float
    turn: str
    path: str
    kind: Kind
    first: int
    last: int

    def heat(self, now: float, half_life: float = HALF_LIFE) -> float:
        return WARMTH[self.kind] * cooled(now - self.at, half_life)


def cooled(seconds: float, half_life: float) -> float:
    """The share of heat that is left after this long."""
    return float(0.5 ** (max(seconds, 0) / half_life))


def heat_by_path(touches: Iterable[Touch], now: float, half_life: float = HALF_LIFE) -> dict[str, float]:
    heat: defaultdict[str, float] = defaultdict(float)
    for touch in touches:
        heat[touch.path] += touch.heat(now, half_life)
    return heat
