"""One agent's work in one project: what it has touched, and what it has in its window."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ctxroute.text.query import Query, parse_query
from ctxrouted.memory import touches, windows
from ctxrouted.memory.activity import Kind
from ctxrouted.memory.heat import Touch
from ctxrouted.memory.store import Store
from ctxrouted.rank.situation import Trail, Use

MAX_TOUCHES = 300


class Conversation:
    """Every change goes to the store too, so a resumed conversation or a restarted daemon carries on."""

    def __init__(self, store: Store, root: Path, session: str, agent: str) -> None:
        self._store = store
        self.session = session
        self.agent = agent
        self._agent = (root, session, agent)
        self.touches = deque(touches.of_agent(store, self._agent), MAX_TOUCHES)
        self.seen = windows.load(store, self._agent)
        self.trail = Trail(turns=len({touch.turn for touch in self.touches}))
        self.request = parse_query("")  # the latest, by which the trail began its turn
        self._turns = list(dict.fromkeys(touch.turn for touch in self.touches))

    def begin_turn(self, turn: str, request: Query) -> None:
        self._turns = [*(each for each in self._turns[-MAX_TOUCHES:] if each != turn), turn]
        self.request = request

    def uses(self) -> dict[str, Use]:
        """The files that the agent has read or edited."""
        ages = {turn: age for age, turn in enumerate(reversed(self._turns))}
        uses: dict[str, Use] = {}
        for touch in self.touches:
            if touch.kind in (Kind.READ, Kind.EDIT):
                use = uses.setdefault(touch.path, Use())
                use.turns_ago = ages.get(touch.turn, 0)
                use.reads += touch.kind == Kind.READ
                use.edits += touch.kind == Kind.EDIT
                if touch.first or touch.kind == Kind.READ:
                    use.ranges.append((touch.first, touch.last))
        return uses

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
