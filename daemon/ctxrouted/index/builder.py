"""Bringing a project's snapshot in line with the disk. It does what it is told, when it is told.

One thread may call `match` and `refresh` while another calls the rest.
"""

import threading
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ctxroute.config.settings import load_settings
from ctxroute.repo.git import uncommitted
from ctxroute.storage import Stamp, stamp
from ctxrouted.index.dialects import Overrides
from ctxrouted.index.history import Historian
from ctxrouted.index.links import Linker
from ctxrouted.index.loader import File, IsPrivate, Loader
from ctxrouted.index.model import Model
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.index.vectors import Embedded, Vectors, embed_files, embed_outlines

MAX_FILES_WITH_SPAN_VECTORS = 20_000  # they take 4 KB a file, and several times that for C
MIN_DEAD_SLOTS = 5000  # slots of deleted files are reclaimed once they pass this and outnumber the rest


@dataclass
class Progress:
    stage: str = "listing"
    done: int = 0
    total: int = 0


class Builder:
    def __init__(self, root: Path, loader: Loader, cancelled: Callable[[], bool] = lambda: False) -> None:
        self.snapshot = Snapshot(root)
        self.listed: dict[str, Stamp | None] = {}
        self.progress = Progress()
        self.parsed = 0
        self._loader = loader
        self._cancelled = cancelled
        self.overrides: Overrides = ()
        self._linker = Linker()
        self._historian = Historian(root)
        self._swapping = threading.Lock()

    def match(self, paths: list[str], is_private: IsPrivate = lambda _: False) -> None:
        """Make these the project's files, and read those that are new or have changed."""
        root = self.snapshot.root
        gone = self.listed.keys() - paths
        changed = [path for path in paths if path not in self.listed or self.listed[path] != stamp(f"{root}/{path}")]
        before, self.overrides = self.overrides, load_settings(root).languages
        changed = changed if before == self.overrides else paths
        ignored = [file for path in gone if (file := self.snapshot.file(path)) and stamp(f"{root}/{path}")]
        self._loader.uncache(ignored)
        self.refresh(changed, gone, is_private)

    def refresh(self, paths: list[str], gone: Iterable[str] = (), is_private: IsPrivate = lambda _: False) -> None:
        changes: dict[str, File | None] = dict.fromkeys(gone)
        stamps = {}
        skipped = self.snapshot.skipped - {*gone, *paths}
        unread = set()
        progress = self.progress = Progress("parsing", 0, len(paths)) if paths else self.progress
        for loaded in self._loader.load(self.snapshot.root, paths, self._cancelled, is_private, self.overrides):
            stamps[loaded.path] = loaded.stamp
            known = self.snapshot.file(loaded.path)
            if _version(known) != _version(loaded.file):
                changes[loaded.path] = loaded.file
            if loaded.stamp and not loaded.file:
                unread.add(loaded.path)
            progress.done += 1
            self.parsed += loaded.parsed
        with self._swapping:
            snapshot = _compacted(self.snapshot.updated(changes)) if changes else self.snapshot
            self.snapshot = replace(snapshot, skipped=skipped | unread)
        self.listed.update(stamps)
        for path in gone:
            del self.listed[path]

    def link(self) -> None:
        snapshot = self.snapshot
        if graph := self._linker.link(snapshot):
            self._add(snapshot, graph=graph)

    def read_history(self) -> None:
        has_changed = self._historian.catch_up()
        snapshot = self.snapshot
        if has_changed or len(snapshot.history.activity) != len(snapshot.slots):
            self._add(snapshot, history=self._historian.history(snapshot.slots))

    def read_status(self, only: Collection[str] | None = None) -> None:
        """Which files are uncommitted: of these, or of all."""
        snapshot = self.snapshot
        kept = [] if only is None else [path for path in snapshot.uncommitted if path not in only]
        changed = [path for _, path in uncommitted(snapshot.root, only=only or ())] if only is None or only else []
        self._add(snapshot, uncommitted=tuple(sorted({*kept, *changed})))

    def embed(self, model: Model) -> None:
        snapshot = self.snapshot
        vectors = snapshot.vectors or Vectors.empty(model)
        missing = vectors.missing(snapshot.files)
        progress = self.progress = Progress("embedding", 0, len(missing))
        is_huge = len(snapshot.files) > MAX_FILES_WITH_SPAN_VECTORS
        changes: dict[int, Embedded] = {}
        for batch in (
            embed_outlines(missing, model) if is_huge else embed_files(snapshot.root, missing, model, self._loader)
        ):
            if self._cancelled():
                return
            changes |= batch
            progress.done = len(changes)
        if changes:
            self._add(snapshot, vectors=vectors.updated(changes, len(snapshot.files)))

    def _add(self, basis: Snapshot, **parts: Any) -> None:
        """Parts made from an earlier snapshot fit a later one, unless its slots have been dealt anew."""
        with self._swapping:
            if self.snapshot.numbering is basis.numbering:
                self.snapshot = replace(self.snapshot, **parts)


def _version(file: File | None) -> tuple[bytes, str] | None:
    return (file.digest, file.language) if file else None


def _compacted(snapshot: Snapshot) -> Snapshot:
    live = int(snapshot.live.sum())
    if len(snapshot.files) - live < max(live, MIN_DEAD_SLOTS):
        return snapshot
    return Snapshot(snapshot.root).updated({file.path: file for file in snapshot.files if file})
