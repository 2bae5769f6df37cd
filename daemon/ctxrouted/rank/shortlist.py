"""Features that are cheap enough to work out for every file of the project."""

import numpy as np

from ctxroute.repo.roles import Role
from ctxrouted.arrays import Floats, largest, over_best, resized, sums
from ctxrouted.index.keys import Field
from ctxrouted.rank.evidence import SHORT_PROMPT_TERMS, Evidence
from ctxrouted.rank.meaning import standardised
from ctxrouted.rank.names import look_up_stems
from ctxrouted.rank.network import Features
from ctxrouted.rank.terms import bm25, rarity_of, saturated

SIMILAR_COMMITS = 20


def shortlist_features(evidence: Evidence) -> Features:
    features = _words(evidence) | _named(evidence) | _roles(evidence) | _history(evidence) | _meaning(evidence)
    seeds = np.asarray(features["path_named"] + features["defines"])
    features["near_named"] = np.sqrt(over_best(evidence.snapshot.graph.uses.pagerank(seeds, 2, 0.004)))
    return features | {"beside_attached": _beside_attached(evidence)}


def _beside_attached(evidence: Evidence) -> Floats:
    snapshot = evidence.snapshot
    attached = np.zeros(len(snapshot.files))
    if not evidence.attached:
        return attached
    attached[evidence.attached] = 1
    near = snapshot.graph.uses.step(attached) + snapshot.graph.used_by.step(attached)
    return np.sqrt(near + snapshot.history.changed_with(attached, 0))


def _words(evidence: Evidence) -> Features:
    terms, facts = evidence.terms, evidence.snapshot.facts
    text, size = terms.found[Field.TEXT], len(facts)
    gains = saturated(text, facts["terms"], 1.5, 0.6)
    is_source = facts["role"] == Role.SOURCE.value
    # Tests and docs repeat the public names so often that these seem common.
    among_source = rarity_of(sums(text.key, is_source[text.slot], len(terms.hashes)), int(is_source.sum()))
    return {
        "text_among_source": over_best(
            sums(text.slot, (terms.weights / terms.rarity * among_source**2)[text.key] * gains, size)
        ),
        "text": over_best(sums(text.slot, terms.weights[text.key] * gains, size)),
        "text_title": over_best(sums(text.slot, (terms.rarity * terms.in_title)[text.key] * gains, size)),
        "text_rare": over_best(sums(text.slot, (terms.weights * terms.rarity**2)[text.key] * gains, size)),
        "names": over_best(bm25(terms.found[Field.NAME], terms.weights, facts["name_terms"], b=0.4)),
        "stem": over_best(bm25(terms.found[Field.STEM], terms.weights, facts["stem_terms"], b=0.5)),
        "folder": over_best(bm25(terms.found[Field.FOLDER], terms.weights, facts["live"] * 1.0)),
        "size": np.log1p(facts["terms"]),
        "has_definitions": facts["name_terms"] > 0,
    }


def _named(evidence: Evidence) -> Features:
    names, size = evidence.names, len(evidence.snapshot.files)
    emphasis = names.specificity * np.where(names.as_code, 1, 0.15) * (1 + names.in_title + np.log(names.counts) / 2)
    path_named, frame = np.zeros(size), np.zeros(size)
    for found in evidence.named:
        path_named[found.slot] = max(path_named[found.slot], found.certainty)
        frame[found.slot] = max(frame[found.slot], bool(found.mention.line) * found.certainty / (1 + found.depth))
    return {
        "defines": np.log1p(sums(names.defined.slot, emphasis[names.defined.key], size)),
        "path_named": path_named,
        "frame": frame,
        "stem_named": look_up_stems(evidence.snapshot, evidence.query),
    }


def _roles(evidence: Evidence) -> Features:
    role = evidence.snapshot.facts["role"]
    is_short = len(evidence.terms.hashes) < SHORT_PROMPT_TERMS  # a long report mentions tests and docs in passing
    return {
        "is_source": role == Role.SOURCE.value,
        "is_test": role == Role.TEST.value,
        "is_doc": role == Role.DOC.value,
        "is_config": role == Role.CONFIG.value,
        "role_mentioned": (evidence.asked_for(opening=False) & is_short)[role],
        "role_asked_for": (evidence.asked_for(opening=True) & is_short)[role],
    }


def _history(evidence: Evidence) -> Features:
    history, terms, size = evidence.snapshot.history, evidence.terms, len(evidence.snapshot.files)
    activity = resized(history.activity, size)
    found = history.by_commit.find(terms.hashes)
    rarity = rarity_of(sums(found.key, None, len(terms.hashes)), history.size)
    weights = terms.weights / terms.rarity * rarity * (1 + terms.in_title)
    likeness = sums(found.slot, weights[found.key], history.size)
    similar = np.zeros(history.size)
    best = largest(likeness, SIMILAR_COMMITS)
    similar[best] = over_best(likeness[best]) ** 3
    by_file = history.by_file.find(terms.hashes)
    return {
        "commits": np.log1p(activity["commits"]),
        "changed_lately": np.sqrt(activity["lately"]),
        "subjects": over_best(bm25(by_file, weights, activity["subject_terms"], b=0.5)),
        "similar_commits": np.sqrt(over_best(history.files_of.step(similar, size=size))),
        "subjects_title": over_best(bm25(by_file, rarity * terms.in_title, activity["subject_terms"], k1=0.6, b=0.8)),
    }


def _meaning(evidence: Evidence) -> Features:
    vectors, facts, meaning = evidence.snapshot.vectors, evidence.snapshot.facts, evidence.meaning
    if vectors is None or meaning is None:
        return {}
    likeness = resized(vectors.files @ meaning, len(facts))
    return {"meaning": standardised(likeness, likeness[facts["live"]])}
