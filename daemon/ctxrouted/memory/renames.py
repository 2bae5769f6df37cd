"""Knowing a remembered file again under a new name, however it was moved and whether or not the daemon was running."""

import time
from collections import defaultdict
from pathlib import Path
from zlib import crc32

import numpy as np

from ctxroute.repo.sources import Reader
from ctxrouted.arrays import resized
from ctxrouted.index.loader import File, digest_of
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.memory.store import Store

MOVE_SECONDS = 60
COMPARED_FILES = 20
MIN_KEYS = 3  # nearly empty files are all alike


class Identities:
    """A file is known by its content or, if it was edited as well as moved, by the names that it defines."""

    def __init__(self, store: Store, root: Path) -> None:
        self._store = store
        self._root = root
        rows = store.run("SELECT path, content, outline FROM files WHERE project = ?", root)
        self._known: dict[str, tuple[bytes, int]] = {path: (content, outline) for path, content, outline in rows}
        self._live = b""
        self._arrivals: dict[str, float] = {}

    def remember(self, path: str, snapshot: Snapshot | None) -> None:
        file = snapshot and snapshot.file(path)
        if file or path not in self._known:
            self._save(path, _identity(file) if file else (b"", 0))

    def renames(self, snapshot: Snapshot) -> dict[str, str]:
        """Takes note of each file's present content, and returns the new name of each that has moved."""
        missing = []
        for path, (content, _) in list(self._known.items()):
            if not (file := snapshot.file(path)):
                missing.append(path)
            elif file.digest != content:
                self._save(path, _identity(file))
        live, self._live = self._live, snapshot.live.tobytes()
        if live == self._live:
            return {}
        # A move shows as one file gone and one new, in either order. At the first look, any file may be the new one.
        is_new = snapshot.live & ~resized(np.frombuffer(live, np.bool_)[: len(snapshot.files)], len(snapshot.files))
        now = time.monotonic()
        self._arrivals = {path: at for path, at in self._arrivals.items() if now - at < MOVE_SECONDS}
        arrived = [snapshot.at(slot) for slot in is_new.nonzero()[0]]
        earlier = [file for path in self._arrivals if (file := snapshot.file(path))]
        self._arrivals |= dict.fromkeys((file.path for file in arrived), now) if live else {}
        moved = self._successors(missing, {*arrived, *earlier}) if missing else {}
        for old, new in moved.items():
            del self._known[old]
            self._store.run("DELETE FROM files WHERE project = ? AND path = ?", self._root, old)
            self.remember(new, snapshot)
        return moved

    def _successors(self, missing: list[str], files: set[File]) -> dict[str, str]:
        holders = defaultdict(list)
        for file in files:
            if len(file.document.keys) >= MIN_KEYS:
                for mark in filter(None, _identity(file)):
                    holders[mark].append(file.path)
        return {
            old: paths[0]
            for old in missing
            if not (self._root / old).exists()
            for paths in [holders.get(mark, []) for mark in reversed(self._known[old])]
            if len(paths) == 1
        }

    def _save(self, path: str, identity: tuple[bytes, int]) -> None:
        self._known[path] = identity
        self._store.run("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)", self._root, time.time(), path, *identity)


def holds_remembered_files(store: Store, project: str, root: Path) -> bool:
    """Whether most of the files that were last worked on in a project lie unchanged below `root`."""
    statement = "SELECT path, content FROM files WHERE project = ? AND length(content) ORDER BY at DESC LIMIT ?"
    rows = store.run(statement, project, COMPARED_FILES)
    reader = Reader(root)
    same = sum(digest_of(data) == content for path, content in rows if (data := reader.read_any(path)))
    return 2 * same > len(rows)


def _identity(file: File) -> tuple[bytes, int]:
    document = file.document
    return file.digest, crc32(document.names.encode()) if len(document.symbols) > 1 else 0
