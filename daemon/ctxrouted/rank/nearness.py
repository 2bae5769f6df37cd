"""How each file stands to those that the agent has opened, or that its request is about."""

import posixpath
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ctxroute.text.terms import terms_in
from ctxrouted.arrays import Floats, Ints, resized, sums
from ctxrouted.index.keys import Field, keys_of
from ctxrouted.index.loader import File
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.index.strings import strings_for
from ctxrouted.rank.situation import Scores, Situation

FADING = 0.6  # what is left of a round's weight after the next, and of a turn's
MAX_STRINGS = 100  # of one seed
MAX_HOLDERS = 15  # a string that more files have links none of them

_TEST_TERMS = frozenset(terms_in("test spec index"))


@dataclass(frozen=True)
class Seeds:
    """The files from which others are reached."""

    just_read: dict[str, float]  # in the latest round that opened any
    open: dict[str, float]  # all that were opened, the latest weighing most
    meant: dict[str, float]  # those that the request is about

    @staticmethod
    def of(situation: Situation) -> "Seeds":
        opened = {path: 0.5 * FADING**use.turns_ago for path, use in situation.remembered.uses.items()}
        just_read: dict[str, float] = {}
        for age, each in reversed(list(enumerate(reversed(situation.trail.rounds)))):
            if paths := [*(read.path for read in each.reads), *each.edits]:
                just_read = dict.fromkeys(paths, 1.0)
                opened |= dict.fromkeys(paths, 0.5 + 0.5 * FADING**age)
        heaviest = {path: opened[path] for path in best_of(opened, 12)}
        return Seeds(just_read, heaviest, situation.trail.request.files.shares(3))


def nearness_to(snapshot: Snapshot, seeds: Seeds) -> dict[str, Floats]:
    """By slot: how each file stands to the seeds, in the graph, in the history, by its name and by its strings."""
    graph = snapshot.graph
    just_read, opened = (by_slot(snapshot, scores) for scores in (seeds.just_read, seeds.open))
    around = opened + by_slot(snapshot, seeds.meant)
    activity = resized(snapshot.history.activity, len(around))
    return {
        "used_by_just_read": graph.uses.step(just_read),
        "uses_just_read": graph.used_by.step(just_read),
        "changed_with_just_read": snapshot.history.changed_with(just_read, 0.002),
        "named_like_open": named_like(snapshot, seeds.open),
        "used_by_open": graph.uses.step(around),
        "uses_open": graph.used_by.step(around),
        "changed_with_open": snapshot.history.changed_with(around, 0.002),
        "changed_lately": activity["lately"],
        "shares_strings_with_open": sharing_strings(snapshot, seeds.open | seeds.meant),
    }


def named_like(snapshot: Snapshot, seeds: Scores) -> Floats:
    """How much of each file's name is shared with a seed's, as a test's is with its subject's."""
    weights: defaultdict[str, float] = defaultdict(float)
    for path, weight in seeds.items():
        for term in _stem_terms(path):
            weights[term] = max(weights[term], weight)
    found = snapshot.postings.find(keys_of(Field.STEM, weights))
    rarity = np.array(list(weights.values())) / np.sqrt(sums(found.key, None, len(weights)).clip(2))
    lengths: Floats = np.sqrt(snapshot.facts["stem_terms"].clip(1))
    return sums(found.slot, rarity[found.key], len(snapshot.files)) / lengths


def sharing_strings(snapshot: Snapshot, seeds: Scores) -> Floats:
    """How much each file shares the seeds' rarer strings, as a client does with a handler."""
    known = [(snapshot.slots[path], file, weight) for path, weight in seeds.items() if (file := snapshot.file(path))]
    if not known:
        return np.zeros(len(snapshot.files))
    keys = [_strings_of(file) for _, file, _ in known]
    counts = [len(each) for each in keys]
    found = snapshot.postings.find(np.concatenate(keys))
    holders = sums(found.key, None, sum(counts))
    weights = np.repeat(
        [weight / np.sqrt(count + 1) for (*_, weight), count in zip(known, counts, strict=True)], counts
    )
    weights *= (holders <= MAX_HOLDERS) / (holders - 1).clip(1)
    is_other = found.slot != np.repeat([slot for slot, *_ in known], counts)[found.key]
    return sums(found.slot, weights[found.key] * is_other, len(snapshot.files))


@lru_cache(maxsize=64)
def _strings_of(file: File) -> Ints:
    own = file.document.keys_in(Field.STRING, Field.STRING)[:MAX_STRINGS]
    return np.union1d(own, keys_of(Field.STRING, strings_for(file.path)))


@lru_cache(maxsize=1024)
def _stem_terms(path: str) -> frozenset[str]:
    return frozenset(terms_in(posixpath.basename(path).partition(".")[0])) - _TEST_TERMS


def by_slot(snapshot: Snapshot, scores: Scores) -> Floats:
    """The scores as shares of their sum, or of 1 if that is more."""
    mass = np.zeros(len(snapshot.files))
    for path, score in scores.items():
        if (slot := snapshot.slots.get(path)) is not None:
            mass[slot] = score
    return mass / max(mass.sum(), 1)


def best_of(scores: Scores, count: int) -> list[str]:
    return sorted(scores, key=lambda path: -scores[path])[:count]
