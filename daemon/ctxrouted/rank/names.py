"""The definitions and files that a prompt names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ctxroute.repo.roles import Role
from ctxroute.text.query import Mention, Query
from ctxroute.text.terms import WORD
from ctxrouted.arrays import Bools, Floats, Ints, sums
from ctxrouted.index.keys import Field, in_field, keys_of
from ctxrouted.index.paths import endings, plain
from ctxrouted.index.postings import Found
from ctxrouted.index.snapshot import Snapshot

MAX_WORDS = 128
MAX_NAMESAKES = 12

_HYPHENATED = re.compile(r"[\w-]+")


@dataclass(frozen=True)
class Names:
    """The prompt's words, exactly as written, that something in the project defines."""

    hashes: Ints
    as_code: Bools  # written in backticks, called, dotted or compound
    in_title: Bools
    counts: Ints
    specificity: Floats  # falls with the number of files that define it; tests count little
    defined: Found


@dataclass(frozen=True)
class NamedFile:
    slot: int
    mention: Mention
    certainty: float  # 1 over the number of files that fit as well
    depth: int  # of a stack frame, counted from the innermost that is in the project


def look_up_names(snapshot: Snapshot, query: Query) -> Names:
    words = sorted(query.words, key=lambda word: word not in query.names)[: 4 * MAX_WORDS]
    defined = snapshot.postings.find(keys_of(Field.DEFINES, words))
    words = [words[index] for index in np.unique(defined.key)[:MAX_WORDS]]
    hashes, title = keys_of(Field.TEXT, words), set(WORD.findall(query.first_line))
    defined = snapshot.postings.find(in_field(Field.DEFINES, hashes))
    is_source = snapshot.facts["role"][defined.slot] == Role.SOURCE.value
    return Names(
        hashes,
        np.array([word in query.names for word in words], np.bool_),
        np.array([word in title for word in words], np.bool_),
        np.array([query.words[word] for word in words], np.int64),
        sums(defined.key, np.where(is_source, 1, 0.1), len(words)).clip(1) ** -0.7,
        defined,
    )


def look_up_mentions(snapshot: Snapshot, mentions: Sequence[Mention]) -> list[NamedFile]:
    """For each mention, the files that share the longest ending with it."""
    sought = [(mention, ending) for mention in mentions for ending in endings(mention.path)]
    found = snapshot.postings.find(keys_of(Field.ENDING, (ending for _, ending in sought)))
    longest = {sought[key][0]: key for key in np.unique(found.key).tolist()}
    frames = [mention for mention in longest if mention.line]
    if any(mention.function for mention in frames):  # only Python names it there, and only Python ends innermost
        frames.reverse()
    named = []
    for mention, key in longest.items():
        slots = found.slot[found.key == key].tolist()
        exact = snapshot.slots.get(mention.path)
        slots = (
            [exact] if exact in slots and (mention.attached or mention.is_inferred or "/" in mention.path) else slots
        )
        depth = frames.index(mention) if mention.line else 0
        named += [NamedFile(slot, mention, 1 / len(slots), depth) for slot in slots if len(slots) <= MAX_NAMESAKES]
    return named


def look_up_stems(snapshot: Snapshot, query: Query) -> Floats:
    """How surely each file is meant by a word that is its name, such as `SessionStore` for session_store.rb."""
    words = {plain(word) for word in (*query.names, *_HYPHENATED.findall(query.first_line))}
    found = snapshot.postings.find(keys_of(Field.ENDING, words))
    certainty = np.zeros(len(snapshot.files))
    np.maximum.at(certainty, found.slot, sums(found.key, None, len(words))[found.key] ** -0.7)
    return certainty
