"""A project's index, kept current by threads of its own."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ctxroute.errors import CtxrouteError
from ctxroute.repo.listing import list_files
from ctxroute.repo.roles import is_noise
from ctxrouted.index.builder import Builder
from ctxrouted.index.ignore_rules import RULE_FILES, IgnoreRules
from ctxrouted.index.loader import Loader
from ctxrouted.index.model import ModelSource
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.index.watcher import Watcher

SETTLE_SECONDS = 0.005  # a save is several events
RESCAN_SECONDS = 300  # a prompt after this long checks for what no watch covers
RETRY_SECONDS = 60
MAX_STATUS_PATHS = 50
MAX_UNLISTED = 20_000

_GIT_STATE = ("/HEAD", "/index")  # logs/HEAD is written by every commit

log = logging.getLogger(__name__)


@dataclass
class _Work:
    paths: set[str] = field(default_factory=set)
    rescan: bool = False
    rules_changed: bool = False
    routine: bool = False  # a rescan that no change is known to call for, so no prompt waits for it

    def __bool__(self) -> bool:
        return self.is_urgent or self.routine

    @property
    def is_urgent(self) -> bool:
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
        self._to_enrich, self._enriching = _Work(), True
        self._rules: IgnoreRules | None = None
        self._unlisted: set[str] = set()  # changed, and found to be ignored
        self._scanned_at = time.monotonic()
        self._threads = [threading.Thread(target=run, daemon=True) for run in (self._run, self._run_enriching)]
        for thread in self._threads:
            thread.start()

    @property
    def is_current(self) -> bool:
        """Whether every change heard of is searchable."""
        return not (self._waiting.is_urgent or self._doing.is_urgent)

    @property
    def is_complete(self) -> bool:
        """Whether the graph, the history and the vectors have followed too."""
        return not (self._waiting or self._doing or self._to_enrich or self._enriching)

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
        if age > RESCAN_SECONDS and self.is_complete:
            self._look_again()
        return None if unsafe or self.failure else self.builder.snapshot

    def wait_until_complete(self, seconds: float | None) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: self.is_complete or self._closed, seconds)

    def rescan(self, rules_changed: bool = False) -> None:
        with self._changed:
            self._waiting.rescan = True
            self._waiting.rules_changed |= rules_changed
            self._changed.notify_all()

    def touch(self, paths: Iterable[str]) -> None:
        """Read these files again."""
        with self._changed:
            self._waiting.paths.update(paths)
            self._changed.notify_all()

    def enrich(self) -> None:
        with self._changed:
            self._to_enrich.rescan = self.updated_at is not None or self._to_enrich.rescan
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()

    def _look_again(self) -> None:
        with self._changed:
            self._waiting.routine = True
            self._changed.notify_all()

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
        while self._take_work():
            with self._noting_failure():
                self._update(self._doing)
                self._on_update(self.builder.snapshot)
                self.failure, self.updated_at = None, time.time()
            with self._changed:
                self._to_enrich.paths |= self._doing.paths
                self._to_enrich.rescan |= self._doing.rescan or self._doing.routine
                self._doing = _Work()
                self._changed.notify_all()
        self.watcher.close()

    def _take_work(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
        time.sleep(SETTLE_SECONDS)
        with self._changed:
            self._doing, self._waiting = self._waiting, _Work()
        return not self._closed

    def _run_enriching(self) -> None:
        """What a query can do without for a moment. It has its own thread, so that no save waits for it."""
        with self._noting_failure():
            self.builder.read_history()  # git can do this while the files are being parsed
        while True:
            with self._changed:
                self._enriching = False
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._to_enrich or self._closed)
                work, self._to_enrich, self._enriching = self._to_enrich, _Work(), True
            if self._closed:
                return
            with self._noting_failure():
                self.builder.link()
                self.builder.read_history()
                self.builder.read_status(None if work.rescan or len(work.paths) > MAX_STATUS_PATHS else work.paths)
                if self._models.model:
                    self.builder.embed(self._models.model)

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # a thread must outlive whatever one pass meets
            self.failure, self._scanned_at = str(error) or repr(error), time.monotonic()
            log.error("cannot index %s: %s", self.root, error, exc_info=not isinstance(error, CtxrouteError))

    def _update(self, work: _Work) -> None:
        known = work.paths & self.builder.listed.keys()
        if known:
            self.builder.refresh(sorted(known))
        new = {path for path in work.paths - known if os.path.isfile(f"{self.root}/{path}")}
        if work.rescan or work.routine or new or self.failure:
            self._scan()
            if work.rules_changed or len(self._unlisted) > MAX_UNLISTED:
                self._unlisted = set()
            # A file that is gone again may only have been too short-lived to be listed.
            self._unlisted |= {p for p in new - self.builder.listed.keys() if os.path.isfile(f"{self.root}/{p}")}
            self._unlisted -= self.builder.listed.keys()

    def _scan(self) -> None:
        if self._rules is None or self._rules.have_changed():
            self._rules = IgnoreRules(self.root)
        paths = list_files(self.root, on_nested=self._rules.add_nested)
        # Setting up watches can wait for the first snapshot. New ones have missed what came since the listing.
        if self.updated_at is None or self.watcher.cover(paths, self._rules.git_folders):
            self._look_again()
        self.builder.match(paths)
        self._scanned_at = time.monotonic()
