"""Which files depend on which, and personalised PageRank over that."""

from dataclasses import dataclass, field

import numpy as np

from ctxrouted.arrays import Floats, Ints, ranges, resized, run_starts, sums

DAMPING = 0.85


@dataclass(frozen=True, eq=False)
class Edges:
    """The edges that leave slot `s` are `offsets[s]` up to `offsets[s + 1]`."""

    offsets: Ints = field(default_factory=lambda: np.zeros(1, np.int64))
    targets: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    shares: Floats = field(default_factory=lambda: np.zeros(0, np.float32))  # add up to 1 for each slot

    @staticmethod
    def build(sources: Ints, targets: Ints, weights: Floats, size: int) -> "Edges":
        pairs = sources.astype(np.int64) * size + targets
        order = pairs.argsort()
        firsts = run_starts(pairs[order])
        merged = np.add.reduceat(weights[order], firsts) if len(firsts) else weights
        sources, targets = np.divmod(pairs[order][firsts], max(size, 1))
        shares = merged / sums(sources, merged, size)[sources]
        return Edges(sources.searchsorted(np.arange(size + 1)), targets.astype(np.int32), shares.astype(np.float32))

    def degrees(self, size: int) -> Ints:
        return resized(np.diff(self.offsets), size)

    def step(self, mass: Floats, floor: float = 0, size: int | None = None) -> Floats:
        """Where the mass is after one move. Slots that hold no more than `floor` are passed over, for speed."""
        active = (mass[: len(self.offsets) - 1] > floor).nonzero()[0]
        counts = self.offsets[active + 1] - self.offsets[active]
        edges = ranges(self.offsets[active], counts)
        return sums(
            self.targets[edges], self.shares[edges] * mass[active].repeat(counts), len(mass) if size is None else size
        )

    def pagerank(self, seeds: Floats, steps: int = 100, floor: float = 0) -> Floats:
        """A walk that restarts at the seeds. Normalising at the end stands for returning dead ends' mass."""
        mass = total = seeds / max(float(seeds.sum()), 1e-12)
        for _ in range(steps):
            mass = DAMPING * self.step(mass, floor)
            total = total + mass
        return total / max(float(total.sum()), 1e-12)


@dataclass(frozen=True, eq=False)
class Graph:
    uses: Edges = field(default_factory=Edges)
    used_by: Edges = field(default_factory=Edges)
