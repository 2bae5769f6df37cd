"""Results of parsing and embedding, on disk, keyed by content. Losing it costs time and nothing else."""

import contextlib
import logging
import sqlite3
import threading
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

from ctxroute.storage import private_folder

MAX_BYTES = 3_000_000_000

log = logging.getLogger(__name__)


class Cache:
    def __init__(self, path: Path, max_bytes: int = MAX_BYTES) -> None:
        self._path = path
        self._max_bytes = max_bytes
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None
        self.problem: str | None = None

    def get(self, keys: list[bytes]) -> dict[bytes, bytes]:
        rows = []
        with self._lock, self._tolerating_faults():
            query = f"SELECT key, value, checksum FROM entries WHERE key IN ({','.join('?' * len(keys))})"
            rows = self._open().execute(query, keys).fetchall()
        return {key: value for key, value, checksum in rows if type(value) is bytes and crc32(value) == checksum}

    def put(self, entries: dict[bytes, bytes]) -> None:
        if not entries:
            return
        rows = [(key, value, crc32(value)) for key, value in entries.items()]
        with self._lock, self._tolerating_faults(), self._open() as database:
            database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)
            self._evict(database)
            self.problem = None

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

    def _open(self) -> sqlite3.Connection:
        if self._database is None:
            private_folder(self._path.parent)
            self._path.touch(0o600)
            self._database = sqlite3.connect(self._path, check_same_thread=False)
            self._database.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
                "CREATE TABLE IF NOT EXISTS entries (key BLOB UNIQUE, value BLOB, checksum INTEGER)"
            )
        return self._database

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
                for suffix in ("", "-wal", "-shm"):
                    with contextlib.suppress(OSError):
                        Path(f"{self._path}{suffix}").unlink()
