"""The store, and each project's memory on top of it."""

import threading
import time
from pathlib import Path

from ctxrouted.memory.notes.notebook import Notebook
from ctxrouted.memory.project import ProjectMemory
from ctxrouted.memory.schema import TABLES
from ctxrouted.memory.store import Store

DAY = 86400
RETENTION = 180 * DAY
WINDOW_RETENTION = 14 * DAY  # a conversation resumed after this long may be sent some code again
MAX_TOUCHES = 200_000

_OF_CONVERSATIONS = ("seen", "threads", "handoffs")


class Memory:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.notebook = Notebook(store)
        self._projects: dict[Path, ProjectMemory] = {}
        self._lock = threading.Lock()
        self._pruned_at = 0.0

    def of(self, root: Path) -> ProjectMemory:
        with self._lock:
            if root not in self._projects:
                self._projects[root] = ProjectMemory(self.store, root)
            return self._projects[root]

    def known_projects(self) -> list[Path]:
        """The most recently used first."""
        return [Path(root) for (root,) in self.store.run("SELECT project FROM projects ORDER BY at DESC")]

    def note_project(self, root: Path) -> None:
        self.store.run("INSERT OR REPLACE INTO projects VALUES (?, ?)", root, time.time())

    def drop_from_window(self, session: str, agent: str, turns: list[str] | None = None) -> None:
        """These turns, or all, are no longer in the agent's context."""
        for turn in [None] if turns is None else turns:
            self.store.run(
                "DELETE FROM seen WHERE session = ?1 AND agent = ?2 AND (?3 IS NULL OR turn = ?3)", session, agent, turn
            )
        for project in list(self._projects.values()):
            project.reload_seen(session)

    def unload(self, kept: set[Path]) -> None:
        with self._lock:
            self._projects = {root: project for root, project in self._projects.items() if root in kept}

    def prune(self, now: float) -> None:
        """Does its work at most once a day."""
        if now - self._pruned_at < DAY:
            return
        self._pruned_at = now
        for table in TABLES:
            self.store.run(
                f"DELETE FROM {table} WHERE at < ?",
                now - (WINDOW_RETENTION if table in _OF_CONVERSATIONS else RETENTION),
            )
        self.store.run("UPDATE journal SET prompt = '', text = '' WHERE at < ?", now - WINDOW_RETENTION)
        self.store.run("DELETE FROM touches WHERE rowid <= (SELECT max(rowid) FROM touches) - ?", MAX_TOUCHES)
        for (root,) in self.store.run("SELECT DISTINCT project FROM topics"):
            project = self.of(Path(root))
            with project.lock:
                project.topics.prune(now)

    def forget(self, root: Path | None) -> None:
        self.store.require_on_disk()
        self.notebook.flush()
        with self._lock:
            self._projects = {other: project for other, project in self._projects.items() if root not in (None, other)}
            self.store.erase(TABLES, root)
        self.notebook.forget(root)

    def close(self) -> None:
        self.notebook.close()
        self.store.close()
