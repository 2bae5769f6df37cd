"""Features of the prompt as a whole, for whether it is about the code at all."""

import re

import numpy as np

from ctxroute.repo.roles import Role
from ctxroute.text.terms import STOP_WORDS, terms_in, terms_of
from ctxrouted.arrays import Floats, sums
from ctxrouted.index.keys import Field, keys_of
from ctxrouted.rank.evidence import Evidence
from ctxrouted.rank.network import Features
from ctxrouted.rank.table import SpanTable

MAX_QUOTES = 3
MIN_QUOTE_TERMS = 3
_QUOTE = re.compile(r"[\"“`]([^\"”`\n]{8,200})[\"”`]")
_OF_BEST_FILES = (
    *("defines", "path_named", "stem_named", "stem_share", "title_coverage", "is_source", "role_mentioned"),
    *("span_coverage", "span_name_exact_title", "span_name_specific", "meaning", "span_meaning"),
)
# The only use of the language itself: whether the sentence points at the conversation, or asks for a place or a cause.
_POINTING = frozenset("i me my you your it its that this those these them".split())
_SEEKING = frozenset("where how why".split())


def gate_features(evidence: Evidence, files: Features, chances: Floats, spans: Features) -> Features:
    return {
        **{name: float(chances @ files[name]) for name in _OF_BEST_FILES if name in files},
        **_wording(evidence),
        **_standing(evidence),
        "matched_together": float(np.max(spans["matched_terms"])),
        "name_share": float(np.max(np.asarray(spans["name_share"]) * spans["name_words"])),
        "name_coverage": float(np.max(spans["name_coverage"])),
        "best_chance": chances.max(),
        "files": np.log(evidence.snapshot.live.sum()),
    }


def quoted_shares(evidence: Evidence, table: SpanTable) -> Floats:
    """For each candidate, the largest share of a quoted text's terms that one of its lines holds."""
    shares = np.zeros(len(table.documents))
    for quote in _QUOTE.findall(evidence.query.text)[:MAX_QUOTES]:
        if len(terms := set(terms_in(quote))) >= MIN_QUOTE_TERMS:
            (hits,) = table.hits(keys_of(Field.TEXT, terms))
            by_line = np.bincount(hits.line, minlength=len(table.flags))
            shares = np.maximum(shares, np.maximum.reduceat(by_line, table.first_line) / len(terms))
    return shares


def _wording(evidence: Evidence) -> Features:
    words = [word.lower() for word in evidence.query.words.elements()]
    return {
        "terms": np.log(len(evidence.terms.hashes)),
        "filler_share": sum(word in STOP_WORDS for word in words) / len(words),
        "pointing_share": sum(word in _POINTING for word in words) / len(words),
        "seeking": float(not _SEEKING.isdisjoint(words)),
        "code_words": np.log1p(len(evidence.query.names)),
        "known_code_words": np.log1p(evidence.names.as_code.sum()),
        "foreign_share": _foreign_share(evidence),
    }


def _foreign_share(evidence: Evidence) -> float:
    """Of the words written as code, the share that no file has whole. Their parts may match by chance."""
    wholes = {terms[-1] for terms in map(terms_of, evidence.query.names) if terms}
    known = np.unique(evidence.snapshot.postings.find(keys_of(Field.TEXT, wholes)).key)
    return 1 - len(known) / len(wholes) if wholes else 0


def _standing(evidence: Evidence) -> Features:
    """How the prompt's terms stand in the project: on average, and the strongest two."""
    terms, history = evidence.terms, evidence.snapshot.history
    size, names = len(terms.hashes), terms.found[Field.NAME]
    values = {
        **{name: terms.features[name] for name in ("known", "share_in_source", "share_in_names", "clustering")},
        "names_a_file": terms.features["names_a_file"],
        "weight": terms.weights,
        "in_names": np.log1p(sums(names.key, names.count, size)) * terms.rarity,
        "in_source_names": np.log1p(
            sums(names.key, evidence.snapshot.facts["role"][names.slot] == Role.SOURCE.value, size)
        )
        * terms.rarity,
        "in_subjects": np.log1p(sums(history.by_commit.find(terms.hashes).key, None, size)) / np.log(history.size + 2),
    }
    features: Features = {}
    for name, each in values.items():
        ordered = np.sort(np.append(each, 0))
        features |= {f"mean_{name}": ordered.sum() / size, f"top_{name}": ordered[-2:].mean()}
    return features | {"most_in_source_names": np.max(values["in_source_names"])}
