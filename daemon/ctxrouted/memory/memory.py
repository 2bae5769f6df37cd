"""The store, and each project's memory on top of it."""

import time
from pathlib import Path

from ctxroute.deadline import Lock
from ctxroute.repo.identity import folder_identity
from ctxrouted.memory import journal, registry, touches, turns, windows
from ctxrouted.memory.notes.notebook import Notebook
from ctxrouted.memory.project import ProjectMemory
from ctxrouted.memory.schema import TABLES
from ctxrouted.memory.store import Store
from ctxrouted.memory.topics import projects_with_topics
from ctxrouted.memory.turns import DAY

RETENTION = 180 * DAY
WINDOW_RETENTION = 14 * DAY  # a conversation resumed after this long may be sent some code again
_OF_CONVERSATIONS = ("seen", "threads", "handoffs")


class Memory:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.notebook = Notebook(store)
        self._projects: dict[Path, tuple[str, ProjectMemory]] = {}  # each after the identity of its folder
        self._lock = Lock()
        self._next_pruning = 0.0

    def of(self, root: Path) -> ProjectMemory:
        """The memory of the project that is at this path now. Call it before reading any table by that path."""
        folder = folder_identity(root)
        if found := self._loaded(root, folder):
            return found
        arrival = registry.recognise(self.store, root, folder) if folder else None  # unlocked, since git may be slow
        with self._lock:
            if found := self._loaded(root, folder):
                return found
            if arrival:
                self._register(arrival)
            self._projects[root] = folder, ProjectMemory(self.store, root)
            return self._projects[root][1]

    def drop_from_window(self, session: str, agent: str, dropped: list[str] | None = None) -> None:
        """Note that these turns, or all, are no longer in the agent's context."""
        for turn in [None] if dropped is None else dropped:
            windows.drop(self.store, session, agent, turn)
        for _, project in list(self._projects.values()):
            project.reload_seen(session)

    def unload(self, kept: set[Path]) -> None:
        with self._lock:
            self._projects = {root: project for root, project in self._projects.items() if root in kept}

    def tidy(self) -> None:
        """Do the daily chores, if they are due."""
        if time.monotonic() >= self._next_pruning:
            self._next_pruning = time.monotonic() + DAY
            registry.identify_all(self.store)
            self.prune(time.time())

    def prune(self, clock: float) -> None:
        """Drop what is too old. Age is reckoned to a time that several days of work confirm, not to `clock`."""
        now = turns.confirmed_time(self.store, clock)
        for table in TABLES:
            self.store.drop_before(table, now - (WINDOW_RETENTION if table in _OF_CONVERSATIONS else RETENTION))
        journal.drop_old_text(self.store, now)
        touches.drop_surplus(self.store)
        for root in projects_with_topics(self.store):
            _, project = self._projects.get(root) or ("", ProjectMemory(self.store, root))
            with project.lock:
                project.topics.prune(now)

    def forget(self, root: Path | None) -> None:
        """Erase all that is known of one project, or of all."""
        self.store.require_on_disk()
        if root:
            self.of(root)
        self.notebook.flush()
        with self._lock:
            self._projects = {other: project for other, project in self._projects.items() if root not in (None, other)}
            for key in [*registry.left_behind(self.store, root), root] if root else [None]:
                self.store.erase(TABLES, key)
        self.notebook.forget(root)

    def close(self) -> None:
        self.notebook.close()
        self.store.close()

    def _loaded(self, root: Path, folder: str) -> ProjectMemory | None:
        known, project = self._projects.get(root, ("", None))
        return project if known == folder else None

    def _register(self, arrival: registry.Arrival) -> None:
        registry.register(self.store, arrival)
        if arrival.displaces or arrival.came_from:
            self._projects.pop(Path(arrival.came_from or arrival.root), None)
            self.notebook.reload()
