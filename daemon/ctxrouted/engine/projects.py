"""The loaded projects, and what they share: the parsing processes, the cache, the embedding model and the memory."""

import logging
import os
import threading
import time
from pathlib import Path

from ctxroute import locations
from ctxroute.config import switches
from ctxroute.config.settings import load_settings
from ctxrouted.index.cache import Cache
from ctxrouted.index.live import LiveIndex
from ctxrouted.index.loader import Loader
from ctxrouted.index.model import ModelSource
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.index.workers import Workers
from ctxrouted.memory.memory import Memory
from ctxrouted.memory.store import Store, default_path
from ctxrouted.tuning import give_back_memory

MAX_PROJECTS = 16

log = logging.getLogger(__name__)


class Projects:
    def __init__(self, store: Store | None = None) -> None:
        self.loader = Loader(Cache(Path(locations.cache_folder(), "parsed.db")), Workers())
        self.models = ModelSource(load_settings().model, self._embed_all)
        self.memory = Memory(store or Store(default_path()))
        self._loaded: dict[Path, LiveIndex] = {}
        self._used_at: dict[Path, float] = {}
        self._lock = threading.Lock()
        self._trimmed_in: object = None

    def open(self, root: Path) -> LiveIndex:
        """The project's index, which begins to build if it is new."""
        self.models.request()
        with self._lock:
            if root not in self._loaded:
                log.info("loading %s", root)
                self._loaded[root] = LiveIndex(root, self.loader, self.models, self._follow)
                self.memory.note_project(root)
            self._used_at[root] = time.time()
            return self._loaded[root]

    def loaded(self) -> list[tuple[LiveIndex, float]]:
        """Each index with the time of its last use, the latest first."""
        with self._lock:
            return sorted(((index, self._used_at[root]) for root, index in self._loaded.items()), key=lambda p: -p[1])

    def unload_unused(self) -> None:
        oldest = time.time() - 60 * load_settings().idle_minutes
        for position, (index, used_at) in enumerate(self.loaded()):
            root = index.root
            if used_at < oldest or position >= MAX_PROJECTS or not os.path.isdir(root) or switches.why_off(root):
                self._unload(root)
        self.memory.prune(time.time())
        self._give_back_memory()
        self.memory.unload(kept=set(self._loaded))

    def close(self) -> None:
        self.models.close()
        for index, _ in self.loaded():
            self._unload(index.root)
        self.loader.close()
        self.memory.close()

    def _unload(self, root: Path) -> None:
        with self._lock:
            index = self._loaded.pop(root, None)
            self._used_at.pop(root, None)
        if index:
            log.info("unloading %s", root)
            index.close()
        if not self._loaded:
            self.loader.workers.keep(0)

    def _give_back_memory(self) -> None:
        state = [(index.root, index.updated_at, index.is_complete) for index, _ in self.loaded()]
        if state != self._trimmed_in:
            self._trimmed_in = state
            give_back_memory()

    def _follow(self, snapshot: Snapshot) -> None:
        self.memory.of(snapshot.root).follow(snapshot)

    def _embed_all(self) -> None:
        for index, _ in self.loaded():
            index.enrich()
