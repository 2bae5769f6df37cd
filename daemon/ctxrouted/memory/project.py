"""All that is remembered of one project, and what of it bears on a prompt."""

from collections import OrderedDict, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from ctxroute.config.keywords import load_keywords
from ctxroute.deadline import Lock
from ctxroute.repo.sources import split_lines
from ctxroute.text.query import Query
from ctxroute.text.terms import terms_in
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.memory import registry, touches, turns, windows
from ctxrouted.memory.activity import Access, Kind
from ctxrouted.memory.conversation import Conversation
from ctxrouted.memory.heat import LASTING_HALF_LIFE, Touch, heat_by_path
from ctxrouted.memory.renames import Identities
from ctxrouted.memory.seen import hashes_of
from ctxrouted.memory.store import Store
from ctxrouted.memory.topics import Subject, Topics, subject_words
from ctxrouted.memory.usage import Usage
from ctxrouted.rank.situation import Remembered

MAX_CONVERSATIONS = 64  # kept in memory; the others are read back when they stir
MAX_UNCOMMITTED = 50  # more is a reformat or a new repository, not work in hand


class ProjectMemory:
    def __init__(self, store: Store, root: Path) -> None:
        self.root = root
        self.lock = Lock()
        self.topics = Topics(store, root)
        self.store = store
        self._usage = self._load_usage()
        self._identities = Identities(store, root)
        self._conversations: OrderedDict[tuple[str, str], Conversation] = OrderedDict()
        self._subjects: dict[str, Subject] = {}  # by session, since a subagent's edits serve its parent's prompt
        self._snapshot: Snapshot | None = None

    def conversation(self, session: str, agent: str = "") -> Conversation:
        with self.lock:
            key = (session, agent)
            found = self._conversations.pop(key, None) or Conversation(self.store, self.root, *key)
            self._conversations[key] = found
            if len(self._conversations) > MAX_CONVERSATIONS:
                (oldest, oldest_agent), _ = self._conversations.popitem(last=False)
                if not oldest_agent:
                    self._subjects.pop(oldest, None)
            return found

    def begin_turn(self, session: str, turn: str, query: Query, now: float) -> bool:
        """False if this turn was learned from already."""
        with self.lock:
            self.conversation(session)
            is_new = turns.add(self.store, self.root, session, turn, now)
            registry.note_use(self.store, self.root, now)
            if is_new and (words := subject_words(query)):  # "go ahead" leaves the subject as it was
                self._subjects[session] = self.topics.begin(turn, words, now)
            return is_new

    def record(self, session: str, agent: str, turn: str, accesses: Iterable[Access], now: float) -> None:
        with self.lock:
            conversation = self.conversation(session, agent)
            for access in accesses:
                conversation.touch(Touch(now, turn, access.path, access.kind, access.first, access.last))
                self._usage.add(session, turn, access.path, access.kind)
                self._identities.remember(access.path, self._snapshot)
                if access.shown:
                    conversation.see(access.path, hashes_of(split_lines(access.shown)), turn, now)
                if access.kind == Kind.EDIT and session in self._subjects:
                    self.topics.edited(self._subjects[session], access.path, now)

    def recall(
        self, conversation: Conversation | None, query: Query, uncommitted: Sequence[str], now: float
    ) -> Remembered:
        """What is remembered that bears on this request."""
        keywords = load_keywords(self.root)
        with self.lock:
            uses = conversation.uses() if conversation else {}
            popularity, lately, others = self._usage.elsewhere(conversation.session if conversation else "")
            topics: defaultdict[str, float] = defaultdict(float)
            for topic, likeness in self.topics.matches(subject_words(query), now):
                for path in topic.files:
                    topics[path] = max(topics[path], likeness * topic.confidence_at(now))
        if len(uncommitted) <= MAX_UNCOMMITTED:
            lately |= dict.fromkeys(uncommitted, 1.0)  # as if the conversation before had edited them
        matched = _keyword_matches(keywords.words, query)
        return Remembered(uses, popularity, lately, others, topics, matched, keywords.together, self._companions)

    def lasting_heat(self, now: float) -> dict[str, float]:
        """Each file's heat from all conversations."""
        return heat_by_path((touch for _, touch in touches.recent(self.store, self.root)), now, LASTING_HALF_LIFE)

    def attention(self, session: str, now: float) -> dict[str, float]:
        """The heat of each file in one conversation, from 0 to 1, the hottest first."""
        with self.lock:
            heat = heat_by_path(self.conversation(session).touches, now)
        return {path: round(min(heat[path], 1), 3) for path in sorted(heat, key=lambda path: -heat[path])}

    def follow(self, snapshot: Snapshot) -> None:
        """Carry what was learned over to files' new names."""
        with self.lock:
            self._snapshot = snapshot
            moved = self._identities.renames(snapshot)
            for old, new in moved.items():
                touches.rename(self.store, self.root, old, new)
                windows.rename(self.store, self.root, old, new)
                self.topics.rename(old, new)
                for conversation in self._conversations.values():
                    conversation.rename(old, new)
            if moved:
                self._usage = self._load_usage()

    def reload_seen(self, session: str) -> None:
        with self.lock:
            for (owner, _), conversation in self._conversations.items():
                if owner == session:
                    conversation.reload_seen()

    def _companions(self, seeds: Mapping[str, float]) -> Mapping[str, float]:
        with self.lock:
            return self._usage.companions(seeds)

    def _load_usage(self) -> Usage:
        usage = Usage()
        for session, touch in touches.recent(self.store, self.root):
            usage.add(session, touch.turn, touch.path, touch.kind)
        return usage


def _keyword_matches(words: dict[str, list[str]], query: Query) -> dict[str, float]:
    """A keyword matches in any of its forms, and one of several words if they are all there."""
    return {
        path: 1.0
        for path, keywords in words.items()
        if any(terms and all(term in query.terms for term in terms) for terms in map(_terms, keywords))
    }


_terms = lru_cache(maxsize=20_000)(terms_in)
