"""One agent's work in one project: what it has touched, and what it has in its window."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ctxrouted.memory import touches, windows
from ctxrouted.memory.heat import Touch
from ctxrouted.memory.store import Store

MAX_TOUCHES = 300


class Conversation:
    """Every change goes to the store too, so a resumed conversation or a restarted daemon carries on."""

    def __init__(self, store: Store, root: Path, session: str, agent: str) -> None:
        self._store = store
        self._agent = (root, session, agent)
        self.touches = deque(touches.of_agent(store, self._agent), MAX_TOUCHES)
        self.seen = windows.load(store, self._agent)

    def touch(self, touch: Touch) -> None:
        self.touches.append(touch)
        touches.add(self._store, self._agent, touch)

    def see(self, path: str, hashes: Iterable[int], turn: str, at: float) -> None:
        if new := self.seen.add(path, hashes):
            windows.add(self._store, self._agent, at, turn, path, new)

    def has_opened(self, path: str) -> bool:
        """Whether the agent has read or written the file, at any time."""
        return touches.has_opened(self._store, self._agent, path)

    def reload_seen(self) -> None:
        self.seen = windows.load(self._store, self._agent)

    def rename(self, old: str, new: str) -> None:
        self.touches = deque((replace(t, path=new) if t.path == old else t for t in self.touches), MAX_TOUCHES)
        self.reload_seen()
