"""A project's index, kept current by threads of its own."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ctxroute import deadline
from ctxroute.agents.events import Place
from ctxroute.config.settings import load_settings
from ctxroute.errors import CtxrouteError
from ctxroute.privacy.visibility import Visibility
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
    def __init__(
        self, root: Path, place: Place, loader: Loader, models: ModelSource, on_update: Callable[[Snapshot], None]
    ) -> None:
        self.root = root
        self.place = place  # of the latest conversation; what its agent may not read stays out of the cache
        self.failure: str | None = None
        self.missing: dict[str, str] = {}  # parts that a query can do without, each with why it could not be made
        self.updated_at: float | None = None
        self._closed = False
        self.builder = Builder(root, loader, lambda: self._closed)
        self.watcher = Watcher(root, self._on_file, self.rescan)
        self._models = models
        self._on_update = on_update
        self._changed = threading.Condition()
        self._waiting = _Work(rescan=True)
        self._doing = _Work()
        self._to_enrich = _Work()
        self._enriching = True
        self._is_watching = False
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
        elif self.watcher.problem or load_settings(self.root).languages != self.builder.overrides:
            self.rescan()
        with self._changed:
            self._changed.wait_for(lambda: self.is_current, deadline.within(seconds))
            unsafe = self._waiting.rules_changed or self._doing.rules_changed or self.updated_at is None
        if age > (RETRY_SECONDS if self.missing else RESCAN_SECONDS) and self.is_complete:
            self._look_again()
        return None if unsafe or self.failure else self.builder.snapshot

    def wait_until_complete(self, seconds: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: self.is_complete or self._closed, deadline.within(seconds))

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
            try:
                self._update(self._doing)
                self._on_update(self.builder.snapshot)
                self.failure = None
                self.updated_at = time.time()
            except Exception as error:  # a thread must outlive whatever one pass meets
                self.failure = self._report("index", error)
                self._scanned_at = time.monotonic()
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
        """Add what a query can do without for a moment. It has its own thread, so that no save waits for it."""
        with self._making("history"):
            self.builder.read_history()  # git can do this while the files are being parsed
        while True:
            with self._changed:
                self._enriching = False
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._to_enrich or self._closed)
                work = self._to_enrich
                self._to_enrich = _Work()
                self._enriching = True
            if self._closed:
                return
            self._enrich(work)

    def _enrich(self, work: _Work) -> None:
        with self._making("graph"):
            self.builder.link()
        with self._making("history"):
            self.builder.read_history()
        if not (self._waiting.routine or self._doing.routine):  # or it would be asked again in a moment
            is_wide = work.rescan or len(work.paths) > MAX_STATUS_PATHS or "status" in self.missing
            with self._making("status"):
                self.builder.read_status(None if is_wide else work.paths)
        with self._making("vectors"):
            if self._models.model:
                self.builder.embed(self._models.model)

    @contextmanager
    def _making(self, part: str) -> Iterator[None]:
        """Note a failure to make this part, which costs that part alone."""
        others = {name: reason for name, reason in self.missing.items() if name != part}
        try:
            yield
        except Exception as error:
            self.missing = others | {part: self._report(part, error)}
        else:
            self.missing = others

    def _report(self, part: str, error: Exception) -> str:
        reason = str(error) or repr(error)
        if reason != self.missing.get(part):
            log.error(
                "no %s for %s: %s",
                part,
                self.root,
                reason,
                exc_info=not isinstance(error, CtxrouteError | TimeoutError),
            )
        return reason

    def _update(self, work: _Work) -> None:
        known = work.paths & self.builder.listed.keys()
        if known:
            self.builder.refresh(sorted(known), is_private=Visibility(self.root, self.place).hides)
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
        if (
            self.updated_at and not self._is_watching
        ):  # before the listing, which then finds what they came too late for
            self._is_watching = True
            self.watcher.cover(self.builder.listed, self._rules.git_folders)
        visibility = Visibility(self.root, self.place)
        paths = visibility.candidates(on_nested=self._rules.add_nested)
        # Setting up watches can wait for the first snapshot. New ones have missed what came since the listing.
        if self.updated_at is None or self.watcher.cover(paths, self._rules.git_folders):
            self._look_again()
        self.builder.match(paths, visibility.hides)
        self._scanned_at = time.monotonic()
