"""A project's index, kept current by a thread of its own."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ctxroute.errors import CtxrouteError
from ctxroute.listing import list_files
from ctxroute.roles import is_noise
from ctxrouted.index.builder import Builder
from ctxrouted.index.ignore_rules import RULE_FILES, IgnoreRules
from ctxrouted.index.loader import Loader
from ctxrouted.index.model import ModelSource
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.index.watcher import Watcher

SETTLE_SECONDS = 0.005  # a save is several events
RESCAN_SECONDS = 300  # a prompt after this long checks for what no watch covers
RETRY_SECONDS = 60
MAX_UNLISTED = 20_000

_GIT_STATE = ("/HEAD", "/index")  # logs/HEAD is written by every commit

log = logging.getLogger(__name__)


@dataclass
class _Work:
    paths: set[str] = field(default_factory=set)
    rescan: bool = False
    rules_changed: bool = False

    def __bool__(self) -> bool:
        return bool(self.paths) or self.rescan


class LiveIndex:
    def __init__(self, root: Path, loader: Loader, models: ModelSource, on_update: Callable[[Snapshot], None]) -> None:
        self.root = root
        self.failure: str | None = None
        self.updated_at: float | None = None
        self._closed = False
        self.builder = Builder(root, loader, lambda: self._closed)
        self.watcher = Watcher(root, self._on_file, self.rescan)
        self._models = models
        self._on_update = on_update
        self._changed = threading.Condition()
        self._waiting, self._doing = _Work(rescan=True), _Work()
        self._complete = False
        self._rules: IgnoreRules | None = None
        self._unlisted: set[str] = set()  # changed, and found to be ignored
        self._scanned_at = time.monotonic()
        self._thread = threading.Thread(target=self._run, name=f"index {root.name}", daemon=True)
        self._thread.start()

    @property
    def is_current(self) -> bool:
        """Whether every change heard of is searchable."""
        return not (self._waiting or self._doing)

    @property
    def is_complete(self) -> bool:
        """Whether the graph, the history and the vectors have followed too."""
        return self.is_current and self._complete

    def current(self, seconds: float) -> Snapshot | None:
        """The snapshot, after at most `seconds` for changes under way. None if there is none that is safe to use."""
        age = time.monotonic() - self._scanned_at
        if self.failure:
            if age > RETRY_SECONDS:
                self.rescan()
            return None
        if self.updated_at is None:
            seconds = min(seconds, 0.05)
        elif self._rules and self._rules.have_changed():
            self.rescan(rules_changed=True)
        elif self.watcher.problem:
            self.rescan()
        with self._changed:
            self._changed.wait_for(lambda: self.is_current, seconds)
            unsafe = self._waiting.rules_changed or self._doing.rules_changed or self.updated_at is None
        if age > RESCAN_SECONDS and self.is_current:
            self.rescan()
        return None if unsafe or self.failure else self.builder.snapshot

    def wait_until_complete(self, seconds: float | None) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: self.is_complete or self._closed, seconds)

    def rescan(self, rules_changed: bool = False) -> None:
        with self._changed:
            self._waiting.rescan = True
            self._waiting.rules_changed |= rules_changed
            self._changed.notify_all()

    def touch(self, paths: Iterable[str] = ()) -> None:
        """Read these files again. With none, see whether anything else is left to do."""
        with self._changed:
            self._waiting.paths.update(paths)
            self._complete = False
            self._changed.notify_all()

    def close(self) -> None:
        self._closed = True
        self.touch()
        self._thread.join()

    def _on_file(self, absolute: str) -> None:
        path = absolute.removeprefix(f"{self.root}/")
        if self._rules and absolute.rpartition("/")[0] in self._rules.git_folders:
            if absolute.endswith(_GIT_STATE):
                self.rescan()
        elif absolute.endswith(RULE_FILES):
            self.rescan(rules_changed=True)
        elif path not in self._unlisted and not is_noise(path):
            self.touch([path])

    def _run(self) -> None:
        self.builder.read_history_ahead()
        while self._take_work():
            try:
                self._update(self._doing)
                self._on_update(self.builder.snapshot)
                self.failure, self.updated_at = None, time.time()
                self._announce()
                self._enrich()
            except Exception as error:  # this thread must outlive whatever one pass meets
                self.failure, self._scanned_at = str(error) or repr(error), time.monotonic()
                log.error("cannot index %s: %s", self.root, error, exc_info=not isinstance(error, CtxrouteError))
                self._announce()
        self.watcher.close()

    def _take_work(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or not self._complete or self._closed)
        time.sleep(SETTLE_SECONDS)
        with self._changed:
            self._doing, self._waiting = self._waiting, _Work()
            self._complete = False
        return not self._closed

    def _announce(self, complete: bool = False) -> None:
        with self._changed:
            self._doing = _Work()
            self._complete = complete or bool(self.failure)
            self._changed.notify_all()

    def _update(self, work: _Work) -> None:
        known = work.paths & self.builder.listed.keys()
        if known:
            self.builder.refresh(sorted(known))
        new = {path for path in work.paths - known if os.path.isfile(f"{self.root}/{path}")}
        if work.rescan or new or self.failure:
            self._scan()
            if work.rules_changed or len(self._unlisted) > MAX_UNLISTED:
                self._unlisted = set()
            # A file that is gone again may only have been too short-lived to be listed.
            self._unlisted |= {p for p in new - self.builder.listed.keys() if os.path.isfile(f"{self.root}/{p}")}
            self._unlisted -= self.builder.listed.keys()

    def _scan(self) -> None:
        if self._rules is None or self._rules.have_changed():
            self._rules = IgnoreRules(self.root)
        paths = list_files(self.root)
        if self.watcher.cover(paths, self._rules.git_folders):
            paths = list_files(self.root)
        self.builder.match(paths)
        self._scanned_at = time.monotonic()

    def _enrich(self) -> None:
        """What a query can do without for a moment. It gives way to new changes."""
        self.builder.link()
        self.builder.read_history()
        self.builder.read_status()
        model = self._models.model
        if model and not self._waiting:
            self.builder.embed(model, lambda: bool(self._waiting) or self._closed)
        with self._changed:
            self._announce(complete=not self._waiting and model is self._models.model)
