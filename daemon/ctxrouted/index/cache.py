"""Results of parsing and embedding, on disk, keyed by content. Losing it costs time and nothing else."""

import contextlib
import logging
import os
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from zlib import crc32

from ctxroute.deadline import Lock
from ctxroute.storage import private_folder, stamp

MAX_BYTES = 3_000_000_000
VERSION = 2  # of the table; a file of any other is deleted
_SCHEMA = f"""
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS entries (key BLOB UNIQUE, inode TEXT, path BLOB, value BLOB, checksum INTEGER);
    PRAGMA user_version = {VERSION}
"""

log = logging.getLogger(__name__)


class Cache:
    def __init__(self, path: Path, max_bytes: int = MAX_BYTES) -> None:
        self._path = path
        self._max_bytes = max_bytes
        self._lock = Lock()
        self._database: sqlite3.Connection | None = None
        self.problem: str | None = None

    def get(self, keys: list[bytes]) -> dict[bytes, bytes]:
        rows = []
        with self._lock, self._tolerating_faults():
            query = f"SELECT key, value, checksum FROM entries WHERE key IN ({','.join('?' * len(keys))})"
            rows = self._open().execute(query, keys).fetchall()
        return {key: value for key, value, checksum in rows if type(value) is bytes and crc32(value) == checksum}

    def put(self, entries: dict[bytes, bytes], root: Path) -> None:
        """Keep results that were made for the project at `root`."""
        if not entries:
            return
        owner = _owner(root)
        rows = [(key, *owner, value, crc32(value)) for key, value in entries.items()]
        with self._lock, self._tolerating_faults(), self._open() as database:
            database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", rows)
            self._evict(database)
            self.problem = None

    def drop(self, keys: list[bytes]) -> None:
        if keys:
            self._erase(f"key IN ({','.join('?' * len(keys))})", keys)

    def forget(self, root: Path | None) -> None:
        """Erase what was kept for one project and the worktrees inside it, or everything."""
        if root:
            self._erase("inode = ?1 OR substr(path, 1, length(?2)) = ?2", _owner(root))
            return
        with self._lock:
            self._delete_file()

    def close(self) -> None:
        with self._lock:
            self._close()

    def _evict(self, database: sqlite3.Connection) -> None:
        """Past the limit, drop the older quarter. Loaded projects hold their own copies."""
        pages, free, size = (
            database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
        )
        if (pages - free) * size > self._max_bytes:
            oldest = "SELECT rowid FROM entries ORDER BY rowid LIMIT (SELECT count(*) / 4 + 1 FROM entries)"
            database.execute(f"DELETE FROM entries WHERE rowid IN ({oldest})")

    def _erase(self, condition: str, values: Sequence[object]) -> None:
        with self._lock, self._tolerating_faults():
            with self._open() as database:
                erased = database.execute(f"DELETE FROM entries WHERE {condition}", values).rowcount
            if erased:
                database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _open(self) -> sqlite3.Connection:
        if self._database is None:
            self._database = self._connect()
            if self._database.execute("PRAGMA user_version").fetchone()[0] != VERSION:
                self._delete_file()
                self._database = self._connect()
                self._database.executescript(_SCHEMA)
            self._database.executescript("PRAGMA synchronous = OFF; PRAGMA secure_delete = ON")
        return self._database

    def _connect(self) -> sqlite3.Connection:
        private_folder(self._path.parent)
        self._path.touch(0o600)
        return sqlite3.connect(self._path, check_same_thread=False)

    def _delete_file(self) -> None:
        self._close()
        for suffix in ("", "-wal", "-shm"):
            with contextlib.suppress(OSError):
                Path(f"{self._path}{suffix}").unlink()

    def _close(self) -> None:
        if self._database is not None:
            self._database.close()
            self._database = None

    @contextlib.contextmanager
    def _tolerating_faults(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            if self.problem is None:
                log.warning("parse cache: %s", error)
            self.problem = f"{self._path}: {error}"
            self._close()
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                self._delete_file()


def _owner(root: Path) -> tuple[str, bytes]:
    """The folder's inode, which outlasts a rename, and its path, which outlasts a new clone."""
    return str((stamp(root) or (0,))[0]), os.fsencode(f"{root}/")
