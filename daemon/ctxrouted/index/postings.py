"""Which files hold which keys: a large sorted base, and a small delta for the files that changed since.

A posting is one 64-bit number (key, slot, count), so building is a sort and looking up a binary search.
"""

from dataclasses import dataclass, field

import numpy as np

from ctxrouted.arrays import Bools, Ints, labels, ranges, resized, run_starts
from ctxrouted.index.keys import FIELD_SHIFT, Field

_COUNT_BITS = 12
_MAX_COUNT = (1 << _COUNT_BITS) - 1
_SLOT_BITS = 20
_MIN_MERGE = 50_000


def _empty() -> Ints:
    return np.zeros(0, np.uint64)


@dataclass(frozen=True, slots=True)
class Found:
    """One entry for each file that holds each key."""

    key: Ints  # an index into the keys that were sought
    slot: Ints
    count: Ints


@dataclass(frozen=True, eq=False)
class Postings:
    base: Ints = field(default_factory=_empty)
    delta: Ints = field(default_factory=_empty)
    outdated: Bools = field(default_factory=lambda: np.zeros(0, np.bool_))  # by slot: its entries in `base` are void

    @staticmethod
    def counting(keys: Ints, slots: Ints) -> "Postings":
        """From one pair for each occurrence."""
        pairs = np.sort(keys.astype(np.uint64) << 32 | slots.astype(np.uint64) << _COUNT_BITS)
        firsts = run_starts(pairs)
        return Postings(
            np.add(pairs[firsts], np.diff(firsts, append=len(pairs)).clip(max=_MAX_COUNT).astype(np.uint64))
        )

    def replaced(self, slots: Ints, entries: Ints, size: int) -> "Postings":
        """With `entries`, which this call takes over, in place of all that `slots` had."""
        changed = np.zeros(size, np.bool_)
        changed[slots] = True
        outdated = resized(self.outdated, size) | changed
        delta = np.concatenate([self.delta[~changed[_slots(self.delta)]], entries]) if len(self.delta) else entries
        delta.sort()
        if len(delta) < max(_MIN_MERGE, len(self.base) // 16) and len(self.base):
            return Postings(self.base, delta, outdated)
        if len(self.base):
            delta = np.concatenate([self.base[~outdated[_slots(self.base)]], delta])
            delta.sort(kind="stable")  # which merges two sorted runs in one pass
        return Postings(delta, _empty(), np.zeros(size, np.bool_))

    def find(self, keys: Ints) -> Found:
        low = keys.astype(np.uint64) << 32
        which, entries = _between(self.base, low)
        if self.outdated.any():
            live = ~self.outdated[_slots(entries)]
            more_which, more = _between(self.delta, low)
            which, entries = np.concatenate([which[live], more_which]), np.concatenate([entries[live], more])
        return Found(which, _slots(entries), entries.view(np.int64) & _MAX_COUNT)

    def whole_field(self, wanted: Field) -> tuple[Ints, Ints]:
        """Every key of the field, in order, with the slot that holds it."""
        bounds = np.array([wanted, wanted + 1], np.uint64) << (32 + FIELD_SHIFT)
        base, delta = (part[slice(*part.searchsorted(bounds))] for part in (self.base, self.delta))
        entries = np.sort(np.concatenate([base[~self.outdated[_slots(base)]], delta]), kind="stable")
        return (entries >> 32).astype(np.uint32), _slots(entries)


def entries_of(slot: int, keys: Ints, counts: Ints) -> Ints:
    capped = np.minimum(counts, _MAX_COUNT).astype(np.uint64)
    return keys.astype(np.uint64) << 32 | capped | np.uint64(slot << _COUNT_BITS)


def _slots(entries: Ints) -> Ints:
    return (entries.view(np.int64) >> _COUNT_BITS) & ((1 << _SLOT_BITS) - 1)


def _between(entries: Ints, low: Ints) -> tuple[Ints, Ints]:
    starts = entries.searchsorted(low)
    counts = entries.searchsorted(low + (1 << 32)) - starts
    return labels(counts), entries[ranges(starts, counts)]
