"""One agent's work in one project: what it has touched, and what it has in its window."""

import math
from array import array
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from ctxrouted.memory.activity import Kind
from ctxrouted.memory.seen import Seen
from ctxrouted.memory.store import Store

MAX_TOUCHES = 300
COOLING_RATE = math.log(2) / 900  # per second: heat halves in a quarter of an hour
WARMTH = {Kind.EDIT: 1.0, Kind.MENTION: 0.6, Kind.READ: 0.4, Kind.SEARCH: 0.15}

_MINE = "project = ? AND session = ? AND agent = ?"


@dataclass(frozen=True, slots=True)
class Touch:
    at: float
    turn: str
    path: str
    kind: Kind
    first: int
    last: int

    def heat(self, now: float) -> float:
        return WARMTH[self.kind] * math.exp(-COOLING_RATE * max(now - self.at, 0))


class Conversation:
    """Every change goes to the store too, so a resumed conversation or a restarted daemon carries on."""

    def __init__(self, store: Store, root: Path, session: str, agent: str) -> None:
        self._store = store
        self._key = (root, session, agent)
        rows = store.run(
            f"SELECT at, turn, path, kind, first, last FROM touches WHERE {_MINE} ORDER BY rowid", *self._key
        )
        self.touches = deque((Touch(at, turn, p, Kind(k), a, b) for at, turn, p, k, a, b in rows), MAX_TOUCHES)
        self.seen = self._load_seen()

    def touch(self, touch: Touch) -> None:
        self.touches.append(touch)
        root, session, agent = self._key
        values = (root, touch.at, session, agent, touch.turn, touch.path, touch.kind, touch.first, touch.last)
        self._store.run("INSERT INTO touches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", *values)

    def see(self, path: str, hashes: Iterable[int], turn: str, at: float) -> None:
        if new := self.seen.add(path, hashes):
            root, session, agent = self._key
            values = (root, at, session, agent, turn, path, array("I", new).tobytes())
            self._store.run("INSERT INTO seen VALUES (?, ?, ?, ?, ?, ?, ?)", *values)

    def has_opened(self, path: str) -> bool:
        """Read or written, at any time."""
        statement = f"SELECT 1 FROM touches WHERE {_MINE} AND path = ? AND kind IN ('read', 'edit') LIMIT 1"
        return bool(self._store.run(statement, *self._key, path))

    def reload_seen(self) -> None:
        self.seen = self._load_seen()

    def rename(self, old: str, new: str) -> None:
        self.touches = deque((replace(t, path=new) if t.path == old else t for t in self.touches), MAX_TOUCHES)
        self.reload_seen()

    def _load_seen(self) -> Seen:
        seen = Seen()
        for path, hashes in self._store.run(f"SELECT path, hashes FROM seen WHERE {_MINE}", *self._key):
            seen.add(path, array("I", hashes))
        return seen
