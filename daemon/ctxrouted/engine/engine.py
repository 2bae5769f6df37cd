"""The loaded indexes, and what all projects share: parsing, the cache, the model, the memory and the sessions."""

import logging
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ctxroute import locations
from ctxroute.agents.events import Place
from ctxroute.config import switches
from ctxroute.config.settings import load_settings
from ctxroute.repo.identity import folder_identity
from ctxrouted.engine.sessions import Sessions
from ctxrouted.index.cache import Cache
from ctxrouted.index.live import LiveIndex
from ctxrouted.index.loader import Loader
from ctxrouted.index.model import ModelSource
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.index.workers import Workers
from ctxrouted.memory.memory import Memory
from ctxrouted.memory.store import Store, default_path
from ctxrouted.rank.forecast import Models
from ctxrouted.tuning import give_back_memory

MAX_PROJECTS = 16

log = logging.getLogger(__name__)


@dataclass
class _Loaded:
    index: LiveIndex
    folder: str  # its identity
    used_at: float


class Engine:
    def __init__(self, store: Store | None = None, ranker: Models | None = None) -> None:
        self.ranker = ranker or Models()
        self.loader = Loader(Cache(Path(locations.cache_folder(), "parsed.db")), Workers())
        self.models = ModelSource(load_settings().model, self._embed_all)
        self.memory = Memory(store or Store(default_path()))
        self.sessions = Sessions()
        self._loaded: dict[Path, _Loaded] = {}
        self._lock = threading.Lock()
        self._closer = ThreadPoolExecutor(1, "closer")
        self._trimmed_in: object = None

    def open(self, root: Path, place: Place) -> LiveIndex:
        """The project's index, which begins to build if it is new. Raises `CtxrouteError` if it is switched off."""
        switches.require_on(root)
        self.models.request()
        folder = folder_identity(root)
        with self._lock:
            loaded = self._loaded.get(root)
            if loaded and loaded.folder != folder:  # another folder has taken this path
                self._closer.submit(loaded.index.close)
                loaded = None
            if loaded is None:
                log.info("loading %s", root)
                index = LiveIndex(root, place, self.loader, self.models, partial(self._follow, folder))
                loaded = self._loaded[root] = _Loaded(index, folder, 0)
            loaded.index.place = place
            loaded.used_at = time.time()
            return loaded.index

    def loaded(self) -> list[tuple[LiveIndex, float]]:
        """Each index with the time of its last use, the latest first."""
        with self._lock:
            return sorted(((each.index, each.used_at) for each in self._loaded.values()), key=lambda pair: -pair[1])

    def forget(self, root: Path | None) -> None:
        """Erase all that is stored of one project, or of all."""
        self.memory.forget(root)
        self.loader.cache.forget(root)

    def tidy(self) -> None:
        """Unload the projects that are not in use, and prune what is too old."""
        oldest = time.time() - 60 * load_settings().idle_minutes
        for position, (index, used_at) in enumerate(self.loaded()):
            root = index.root
            if used_at < oldest or position >= MAX_PROJECTS or not os.path.isdir(root) or switches.why_off(root):
                self._unload(root)
        self._give_back_memory()
        self.memory.unload(kept=set(self._loaded))
        self.memory.tidy()

    def close(self) -> None:
        self.models.close()
        for index, _ in self.loaded():
            self._unload(index.root)
        self._closer.shutdown()
        self.loader.close()
        self.memory.close()

    def _unload(self, root: Path) -> None:
        with self._lock:
            loaded = self._loaded.pop(root, None)
        if loaded:
            log.info("unloading %s", root)
            loaded.index.close()
        if not self._loaded:
            self.loader.workers.keep(0)

    def _give_back_memory(self) -> None:
        state = [(index.root, index.updated_at, index.is_complete) for index, _ in self.loaded()]
        if state != self._trimmed_in:
            self._trimmed_in = state
            give_back_memory()

    def _follow(self, folder: str, snapshot: Snapshot) -> None:
        """Tell the memory of a new snapshot, unless another folder, perhaps a clone half made, has taken the path."""
        if folder_identity(snapshot.root) == folder:
            self.memory.of(snapshot.root).follow(snapshot)

    def _embed_all(self) -> None:
        for index, _ in self.loaded():
            index.enrich()
