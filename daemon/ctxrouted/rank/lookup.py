"""A prompt's terms, names and paths, looked up in the index."""

from dataclasses import dataclass

import numpy as np

from ctxroute.query import Mention, Query
from ctxrouted.arrays import Floats, Ints, sums
from ctxrouted.index.keys import Field, in_field, keys_of
from ctxrouted.index.paths import endings
from ctxrouted.index.postings import Found
from ctxrouted.index.snapshot import Snapshot

MAX_TERMS = 160
MAX_WORDS = 200
TITLE_BONUS = 2


@dataclass(frozen=True)
class Terms:
    hashes: Ints
    weights: Floats  # by count and place in the prompt, times rarity in the project
    found: dict[Field, Found]


@dataclass(frozen=True)
class Names:
    hashes: Ints
    weights: Floats  # higher for a word written as code, lower the more files define it
    defined: Found


@dataclass(frozen=True)
class NamedFile:
    slot: int
    mention: Mention
    certainty: float  # 1 over the number of files that fit as well


def look_up_terms(snapshot: Snapshot, query: Query) -> Terms:
    counts = query.terms
    terms = sorted(counts, key=lambda term: (term not in query.title, -counts[term]))[:MAX_TERMS]
    hashes = keys_of(Field.TEXT, terms)
    fields = (Field.TEXT, Field.NAME, Field.FOLDER, Field.STEM)
    found = {field: snapshot.postings.find(in_field(field, hashes)) for field in fields}
    holders = sums(found[Field.TEXT].key, None, len(terms))
    rarity = np.log1p((snapshot.live.sum() - holders + 0.5) / (holders + 0.5))
    emphasis = 1 + np.log([counts[term] for term in terms]) + TITLE_BONUS * np.array([t in query.title for t in terms])
    return Terms(hashes, emphasis * rarity, found)


def look_up_names(snapshot: Snapshot, query: Query) -> Names:
    words = sorted(query.words, key=lambda word: word not in query.names)[:MAX_WORDS]
    hashes = keys_of(Field.TEXT, words)
    defined = snapshot.postings.find(in_field(Field.DEFINES, hashes))
    emphasis = np.array([1.0 if word in query.names else 0.3 for word in words])
    return Names(hashes, emphasis / np.maximum(sums(defined.key, None, len(words)), 1), defined)


def look_up_mentions(snapshot: Snapshot, query: Query) -> list[NamedFile]:
    """For each mention, the files that share the longest ending with it."""
    sought = [(mention, ending) for mention in query.mentions for ending in endings(mention.path)]
    found = snapshot.postings.find(keys_of(Field.ENDING, (ending for _, ending in sought)))
    longest = {sought[key][0]: key for key in np.unique(found.key).tolist()}
    named = []
    for mention, key in longest.items():
        slots = found.slot[found.key == key].tolist()
        exact = snapshot.slots.get(mention.path)
        slots = [exact] if exact in slots and (mention.attached or "/" in mention.path) else slots
        named += [NamedFile(slot, mention, 1 / len(slots)) for slot in slots[:20]]
    return named
