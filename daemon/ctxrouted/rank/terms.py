"""A prompt's terms, looked up in the index, and how much each is likely to matter."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ctxroute.repo.roles import Role
from ctxroute.text.query import Query
from ctxroute.text.terms import WORD, terms_of
from ctxrouted.arrays import Floats, Ints, sums
from ctxrouted.index.keys import Field, in_field, keys_of
from ctxrouted.index.postings import Found
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.rank.network import Features, Network, sigmoid

MAX_TERMS = 128


@dataclass(frozen=True)
class Terms:
    hashes: Ints
    found: dict[Field, Found]
    features: Features
    rarity: Floats
    weights: Floats  # the chance that the term is in the code to change, times its rarity
    in_title: Floats
    in_prose: Floats
    in_code: Floats


def look_up_terms(snapshot: Snapshot, query: Query, network: Network) -> Terms:
    joined = _joined(snapshot, query)
    counts, in_title = query.terms + joined, query.title + joined
    terms = sorted(counts, key=lambda term: (term not in in_title, -counts[term] - (term in query.prose)))[:MAX_TERMS]
    hashes = keys_of(Field.TEXT, terms)
    fields = (Field.TEXT, Field.NAME, Field.FOLDER, Field.STEM)
    found = {field: snapshot.postings.find(in_field(field, hashes)) for field in fields}
    title, prose, code = (np.array([part.get(t, 0) for t in terms]) for part in (in_title, query.prose, query.code))
    files = int(snapshot.live.sum())
    holders = sums(found[Field.TEXT].key, None, len(terms))
    rarity = rarity_of(holders, files)
    order = {term: place for place, term in enumerate(counts)}
    named = {term for name in query.names for term in terms_of(name)}
    features: Features = {
        "in_title": title > 0,
        "in_prose": np.log1p(prose),
        "in_code": np.log1p(code),
        "in_name": np.array([term in named for term in terms]),
        "joined": np.array([term in joined for term in terms]),
        "place": np.log1p([order[term] for term in terms]),
        "letters": np.array([0 if term.isdigit() else min(len(term), 16) for term in terms]),
        "rarity": rarity,
        "prompt_terms": np.log(len(counts)),
        **_usage(snapshot, found, holders),
    }
    weights = sigmoid(network.score(features)) * rarity * (holders > 0) + 1e-3 * rarity
    return Terms(hashes, found, features, rarity, weights, (title > 0) * 1.0, (prose > 0) * 1.0, (code > 0) * 1.0)


def _joined(snapshot: Snapshot, query: Query) -> Counter[str]:
    """Neighbouring words of the first line that the project writes as one name, such as `time zone`."""
    words = WORD.findall(query.first_line)
    pairs = [terms[-1] for first, second in pairwise(words) if (terms := terms_of(f"{first}_{second}"))]
    known = np.unique(snapshot.postings.find(keys_of(Field.TEXT, pairs)).key)
    return Counter({pairs[index]: 1 for index in known if pairs[index] not in query.terms})


def _usage(snapshot: Snapshot, found: dict[Field, Found], holders: Floats) -> Features:
    """How the project uses each term. One that clusters, or that names things, is a subject and not filler."""
    text, size, divisor = found[Field.TEXT], len(holders), holders + 0.5
    role = snapshot.facts["role"][text.slot]
    return {
        "known": holders > 0,
        "clustering": np.log1p(sums(text.key, text.count, size) / divisor),
        "share_in_source": sums(text.key, role == Role.SOURCE.value, size) / divisor,
        "share_in_docs": sums(text.key, role == Role.DOC.value, size) / divisor,
        "share_in_names": sums(found[Field.NAME].key, None, size) / divisor,
        "names_a_file": sums(found[Field.STEM].key, None, size) > 0,
        "names_a_folder": sums(found[Field.FOLDER].key, None, size) > 0,
    }


def rarity_of(holders: Floats, total: int) -> Floats:
    """BM25's inverse document frequency, scaled to at most 1 so that the project's size does not matter."""
    rarity: Floats = np.log1p((total - holders + 0.5) / (holders + 0.5)) / np.log(2 * total + 2)
    return rarity


def bm25(found: Found, weights: Floats, lengths: Floats, k1: float = 1.2, b: float = 0.75) -> Floats:
    """A score for each slot. `lengths` is 0 for a slot that has nothing in this field."""
    return sums(found.slot, weights[found.key] * saturated(found, lengths, k1, b), len(lengths))


def saturated(found: Found, lengths: Floats, k1: float, b: float) -> Floats:
    mean = float(lengths.sum()) / max(int(np.count_nonzero(lengths)), 1) or 1
    gains: Floats = found.count / (found.count + (k1 * (1 - b) + k1 * b / mean * lengths)[found.slot])
    return gains
