"""Words of prompts, linked to the files that were then edited."""

import json
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from ctxroute.privacy.redact import redact
from ctxroute.text.query import Query
from ctxroute.text.terms import WORD, is_unspaced, terms_of
from ctxrouted.memory.store import Store

NEW = 0.5
CONFIRMED = 0.15
UNCONFIRMED = 0.05
IDLE_DAYS = 30
DAILY_LOSS = 0.01
FLOOR = 0.3

MIN_LIKENESS = 0.45
MAX_WORDS = 8
MAX_FILES = 8
MAX_MATCHES = 3
MAX_TOPICS = 1000

# What people say to set work going, whatever it is about.
_STEERING = frozenset(
    term
    for word in """add again ahead all alright another apply better broken bug change check code commit continue correct
    create done error everything fail file fine finish first fix function get go good great handle help implement
    improve issue keep know like look make need new next now ok okay one option perfect plan problem proceed redacted
    remove right run second see show sound start still stop stuff sure tell thank thing think try until update use want
    way work wrong yeah yep yes""".split()
    for term in terms_of(word)
)


@dataclass
class Topic:
    id: str
    words: dict[str, str]  # each term, and the word that it came from
    files: list[str]
    confidence: float  # as of `at`
    at: float

    def confidence_at(self, now: float) -> float:
        return round(self.confidence - DAILY_LOSS * max((now - self.at) // 86400 - IDLE_DAYS, 0), 4)


@dataclass
class Subject:
    """What a conversation is working on, from one prompt until the next that has words of its own."""

    id: str
    words: dict[str, str]
    unconfirmed: list[tuple[Topic, float]] = field(default_factory=list)  # matched topics, with their confidence before
    confirmed: list[Topic] = field(default_factory=list)


def subject_words(query: Query) -> dict[str, str]:
    """The prompt's first telling terms, each with its word. They are all of it that is stored here."""
    return dict(_subject_words(query.text[:2000]))


@lru_cache(maxsize=8)  # several handlers ask about each prompt
def _subject_words(text: str) -> dict[str, str]:
    words: dict[str, str] = {}
    for word in WORD.findall(redact(text)[:300]):
        terms = terms_of(word) if is_unspaced(word) else terms_of(word)[-1:]
        for term in terms:
            if term not in _STEERING and not any(map(str.isdigit, term[2:-2] or term)) and len(words) < MAX_WORDS:
                words.setdefault(term, term if is_unspaced(word) else word)
    return words


def projects_with_topics(store: Store) -> list[Path]:
    return [Path(root) for (root,) in store.run("SELECT DISTINCT project FROM topics")]


class Topics:
    def __init__(self, store: Store, root: Path) -> None:
        self._store = store
        self._root = root
        rows = store.run("SELECT id, words, files, confidence, at FROM topics WHERE project = ?", root)
        self._topics = {row[0]: Topic(row[0], json.loads(row[1]), json.loads(row[2]), *row[3:]) for row in rows}
        self._spread = Counter(term for topic in self._topics.values() for term in topic.words)

    def alive(self, now: float) -> list[Topic]:
        return [topic for topic in self._topics.values() if topic.confidence_at(now) >= FLOOR]

    def matches(self, words: dict[str, str], now: float) -> list[tuple[Topic, float]]:
        """The topics most like these words, with that likeness. A word that many topics share counts for less."""

        def weight(terms: Iterable[str]) -> float:
            return sum(1 / math.sqrt(max(self._spread[term], 1)) for term in terms)

        found, own = [], weight(words)
        for topic in self._topics.values():
            if not topic.words.keys().isdisjoint(words) and topic.confidence_at(now) >= FLOOR:
                likeness = weight(topic.words.keys() & words) / math.sqrt(own * weight(topic.words))
                found += [(topic, likeness)] if likeness >= MIN_LIKENESS else []
        return sorted(found, key=lambda match: -match[1])[:MAX_MATCHES]

    def begin(self, turn: str, words: dict[str, str], now: float) -> Subject:
        """A match is charged at once and repaid by an edit, so nothing hangs on an end that may never be reported."""
        matched = [(topic, topic.confidence_at(now)) for topic, _ in self.matches(words, now)]
        for topic, confidence in matched:
            self._set(topic, confidence - UNCONFIRMED, now)
        return Subject(turn, words, matched)

    def edited(self, subject: Subject, path: str, now: float) -> None:
        for topic, before in [pair for pair in subject.unconfirmed if path in pair[0].files]:
            subject.unconfirmed.remove((topic, before))
            subject.confirmed.append(topic)
            self._set(topic, min(before + CONFIRMED, 1), now)
        if subject.confirmed and (own := self._topics.get(subject.id)):
            self._remove(own)  # it was made before this turn proved to be about a known topic
            self._add_files(subject.confirmed[0], own.files, now)
        if subject.words:
            self._add_files(next(iter(subject.confirmed), None) or self._own_topic(subject, now), [path], now)

    def rename(self, old: str, new: str) -> None:
        for topic in self._topics.values():
            if old in topic.files:
                topic.files = list(dict.fromkeys(new if path == old else path for path in topic.files))
                self._set(topic, topic.confidence, topic.at)

    def prune(self, now: float) -> None:
        ranked = sorted(self._topics.values(), key=lambda topic: (-topic.confidence_at(now), -topic.at))
        for place, topic in enumerate(ranked):
            if place >= MAX_TOPICS or topic.confidence_at(now) < FLOOR:
                self._remove(topic)

    def _own_topic(self, subject: Subject, now: float) -> Topic:
        return self._topics.get(subject.id) or Topic(subject.id, subject.words, [], NEW, now)

    def _add_files(self, topic: Topic, paths: list[str], now: float) -> None:
        topic.files = list(dict.fromkeys([*topic.files, *paths]))[:MAX_FILES]
        self._set(topic, topic.confidence, now)

    def _set(self, topic: Topic, confidence: float, now: float) -> None:
        if topic.id not in self._topics:
            self._spread.update(topic.words.keys())
        self._topics[topic.id] = topic
        topic.confidence, topic.at = round(confidence, 4), max(now, topic.at)
        values = (self._root, topic.at, topic.id, json.dumps(topic.words), json.dumps(topic.files), topic.confidence)
        self._store.run("INSERT OR REPLACE INTO topics VALUES (?, ?, ?, ?, ?, ?)", *values)

    def _remove(self, topic: Topic) -> None:
        del self._topics[topic.id]
        self._spread.subtract(topic.words.keys())
        self._store.run("DELETE FROM topics WHERE project = ? AND id = ?", self._root, topic.id)
