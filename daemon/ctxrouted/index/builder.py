"""Bringing a project's snapshot in line with the disk. It does what it is told, when it is told."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from ctxroute.git import uncommitted
from ctxroute.storage import Stamp, stamp
from ctxrouted.index.history import Historian
from ctxrouted.index.links import Linker
from ctxrouted.index.loader import File, Loader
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
        self._linker = Linker()
        self._linked = self.snapshot.files
        self._historian = Historian(root)

    def match(self, paths: list[str]) -> None:
        """Make these the project's files, and read those that are new or have changed."""
        root = self.snapshot.root
        gone = self.listed.keys() - paths
        self.refresh([p for p in paths if p not in self.listed or self.listed[p] != stamp(f"{root}/{p}")], gone)

    def refresh(self, paths: list[str], gone: Iterable[str] = ()) -> None:
        changes: dict[str, File | None] = dict.fromkeys(gone)
        stamps = {}
        self.progress = Progress("parsing", 0, len(paths))
        for loaded in self._loader.load(self.snapshot.root, paths, self._cancelled):
            stamps[loaded.path] = loaded.stamp
            known = self.snapshot.file(loaded.path)
            if (known and known.digest) != (loaded.file and loaded.file.digest):
                changes[loaded.path] = loaded.file
            self.progress.done += 1
            self.parsed += loaded.parsed
        if changes:
            self.snapshot = self._compacted(self.snapshot.updated(changes))
        self.listed.update(stamps)
        for path in gone:
            del self.listed[path]

    def link(self) -> None:
        if self._linked is not self.snapshot.files:
            self.snapshot = replace(self.snapshot, graph=self._linker.link(self.snapshot))
            self._linked = self.snapshot.files

    def read_history_ahead(self) -> None:
        """Git can do this while the files are being listed and parsed."""
        threading.Thread(target=self._historian.catch_up, name="history", daemon=True).start()

    def read_history(self) -> None:
        self.progress = Progress("history")
        if self._historian.catch_up() or len(self.snapshot.history.activity) != len(self.snapshot.slots):
            self.snapshot = replace(self.snapshot, history=self._historian.history(self.snapshot.slots))

    def read_status(self) -> None:
        self.snapshot = replace(self.snapshot, uncommitted=tuple(path for _, path in uncommitted(self.snapshot.root)))

    def embed(self, model: Model, interrupted: Callable[[], bool] = lambda: False) -> None:
        snapshot = self.snapshot
        vectors = snapshot.vectors or Vectors.empty(model)
        missing = vectors.missing(snapshot.files)
        self.progress = Progress("embedding", 0, len(missing))
        changes: dict[int, Embedded] = {}
        is_huge = len(snapshot.files) > MAX_FILES_WITH_SPAN_VECTORS
        for batch in (
            embed_outlines(missing, model) if is_huge else embed_files(snapshot.root, missing, model, self._loader)
        ):
            changes |= batch
            self.progress.done = len(changes)
            if interrupted():
                break
        if changes:
            self.snapshot = replace(snapshot, vectors=vectors.updated(changes, len(snapshot.files)))

    def _compacted(self, snapshot: Snapshot) -> Snapshot:
        live = int(snapshot.live.sum())
        if len(snapshot.files) - live < max(live, MIN_DEAD_SLOTS):
            return snapshot
        self._linker = Linker()
        return Snapshot(snapshot.root).updated({file.path: file for file in snapshot.files if file})
