"""The least probability of a file that the user has declared, has a word of their own for, or asks for by its kind.

The recorded conversations have no keywords.json, and too few such requests to teach these.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ctxroute.repo.roles import Role
from ctxrouted.arrays import largest
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.rank.nearness import by_slot, named_like
from ctxrouted.rank.situation import Scores, Situation

SURE = 0.9
DECLARED_SHARE = 0.8  # of the probability of the file that it is declared to go with
TOPIC_SHARE = 0.5  # of a topic's likeness times its confidence: enough for a new one's files to be named
MAX_TESTS = 2

_TO_WRITE = r"(?<!n['’o]t )(?<!dont )\b(?:add|write|create|update|extend|note|mention|put)\b[^.?!\n]{0,40}"
_WANTS_CHANGELOG = re.compile(rf"{_TO_WRITE}\b(?:change ?log|release notes)\b", re.IGNORECASE)
_WANTS_TESTS = re.compile(
    rf"{_TO_WRITE}\b(?:tests?|specs?)(?: cases?)?"
    r"(?: (?:for|of|to cover|covering) (?:it|this|that|these|those|them|the|your|our|what)(?: new)?"
    r"(?: changes?| fix| code| feature| behaviou?r| you (?:just )?\w+)?)?(?:,? (?:too|please|now|as well))*\W*$",
    re.IGNORECASE,
)
_POINTS_AT_EDITOR = re.compile(
    r"\b(?:this|these|the (?:open|current|selected)) (?:file|function|method|class|component|code|test|module|line)s?\b"
    r"|\b(?:explain|calls|uses|fix|refactor|simplify|document|review|is) this\W*$|\bdoes this do\b|\bin here\b",
    re.IGNORECASE,
)


class Floor(NamedTuple):
    probability: float
    reason: str


def floors_of(snapshot: Snapshot, situation: Situation) -> dict[str, Floor]:
    """By path. They hold as a request comes; after that, the agent's own look-ups say more."""
    if situation.trail.rounds:
        return {}
    opening = situation.trail.opening
    asked = _changelog(snapshot) if _WANTS_CHANGELOG.search(opening) else []
    asked += _tests_of_work(snapshot, situation) if _WANTS_TESTS.search(opening) else []
    asked += situation.trail.in_editor if _POINTS_AT_EDITOR.search(opening) else ()
    keywords = dict.fromkeys(situation.remembered.keyword, Floor(SURE, "keyword"))
    topics = {path: Floor(TOPIC_SHARE * score, "topic") for path, score in situation.remembered.topic.items()}
    return topics | dict.fromkeys(asked, Floor(SURE, "asked_for")) | keywords


def declared_floors(situation: Situation, probabilities: Scores) -> Mapping[str, Floor]:
    """For the files that the user says go with these, which must come in rising order of probability."""
    declared = situation.remembered.declared
    return {
        path: Floor(DECLARED_SHARE * probability, "declared")
        for seed, probability in probabilities.items()
        for path in declared.get(seed, ())
    }


def _changelog(snapshot: Snapshot) -> list[str]:
    """The one nearest the root."""
    slots = np.flatnonzero(snapshot.live & (snapshot.facts["role"] == Role.CHANGELOG))
    paths = (snapshot.at(slot).path for slot in slots.tolist())
    return sorted(paths, key=lambda path: (path.count("/"), len(path), path))[:1]


def _tests_of_work(snapshot: Snapshot, situation: Situation) -> list[str]:
    """The tests that are named like the files under work, or use them."""
    remembered = situation.remembered
    work = {path: (1 if use.edits else 0.2) / (1 + use.turns_ago) for path, use in remembered.uses.items()}
    work = work or dict(remembered.lately)
    merits = named_like(snapshot, work) + snapshot.graph.used_by.step(by_slot(snapshot, work)) / 2
    merits *= snapshot.live & (snapshot.facts["role"] == Role.TEST)
    best = largest(merits, MAX_TESTS).tolist()
    return [snapshot.at(slot).path for slot in best if merits[slot] >= merits[best[0]] / 2]
