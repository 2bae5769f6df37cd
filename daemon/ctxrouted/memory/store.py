"""The one SQLite file that holds all that was learned. Trouble with it costs learning, never routing."""

import contextlib
import logging
import sqlite3
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ctxroute import locations
from ctxroute.deadline import Lock
from ctxroute.errors import CtxrouteError
from ctxroute.storage import private_folder
from ctxrouted.memory.schema import MIGRATIONS, TABLES

COMMIT_SECONDS = 0.25  # the most that a killed daemon loses
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
# Busy, full, or failing to read or write.
_TROUBLE = (
    *(sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL, sqlite3.SQLITE_FULL),
    *(sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN),
)

log = logging.getLogger(__name__)


class Store:
    """Safe to share between threads. A write is visible at once, and reaches the disk a moment later."""

    def __init__(self, path: Path | None) -> None:
        """With no path, or one that cannot be used, it lives in memory."""
        self.path = path
        self.problem: str | None = None
        self._lock = Lock()
        self._timer: threading.Timer | None = None
        self._closed = False
        self._database = self._open()

    def run(self, statement: str, *values: Any) -> list[Any]:
        """The rows of one statement; none if the file is in trouble. A mistake in the statement raises."""
        with self._lock:
            if self._closed:
                return []
            try:
                rows = self._database.execute(statement, [_storable(value) for value in values]).fetchall()
            except sqlite3.DatabaseError as error:
                self._recover(error)
                return []
            if self._database.in_transaction and self._timer is None:
                self._timer = threading.Timer(COMMIT_SECONDS, self.commit)
                self._timer.start()
            return rows

    def changes(self, statement: str, *values: Any) -> bool:
        """Run the statement, and say whether it changed a row."""
        with self._lock:
            if self._closed:
                return False
            before = self._database.total_changes
            self.run(statement, *values)
            return self._database.total_changes > before

    def move_project(self, old: str, new: str) -> None:
        """Give all the rows of one project another key."""
        with self._lock:
            for table in TABLES:
                self.run(f"UPDATE OR REPLACE {table} SET project = ? WHERE project = ?", new, old)
            self.commit()

    def drop_before(self, table: str, time: float) -> None:
        self.run(f"DELETE FROM {table} WHERE at < ?", time)

    def commit(self) -> None:
        with self._lock:
            if self._timer:
                self._timer.cancel()
                self._timer = None
            try:
                if not self._closed and self._database.in_transaction:
                    self._database.commit()
                    self.problem = None if self._is_on_disk else self.problem
            except sqlite3.DatabaseError as error:
                self._recover(error)

    def require_on_disk(self) -> None:
        """For commands that would otherwise report on, or erase, a store that is not the user's."""
        if self.path and not self._is_on_disk:
            raise CtxrouteError(self.problem)

    def erase(self, tables: Sequence[str], project: Path | None) -> None:
        """Remove a project's rows, or everyone's, leaving no trace of them in the file."""
        with self._lock:
            for table in tables:
                self.run(f"DELETE FROM {table} WHERE ?1 IS NULL OR project = ?1", project)
            self.commit()
            self.run("VACUUM")
            self.run("PRAGMA wal_checkpoint(TRUNCATE)")
            if self.path and project is None:
                for damaged in self.path.parent.glob(f"{self.path.name}.damaged-*"):
                    damaged.unlink()

    def close(self) -> None:
        with self._lock:
            self.commit()
            self._closed = True
            self._database.close()

    def _open(self) -> sqlite3.Connection:
        self._is_on_disk = False
        for _ in range(2 if self.path else 0):
            try:
                database = _connect(self.path)
            except (sqlite3.DatabaseError, OSError, CtxrouteError) as error:
                self._report(error)
                if not (_is_damage(error) and self._set_aside()):
                    break
            else:
                self._is_on_disk = True
                return database
        return _connect(None)

    def _recover(self, error: sqlite3.DatabaseError) -> None:
        if _code(error) not in _DAMAGE + _TROUBLE:
            raise error
        self._report(error)
        if _is_damage(error):
            self._database.close()
            self._set_aside()
            self._database = self._open()

    def _report(self, error: Exception) -> None:
        problem = f"{self.path}: {error}"
        if problem != self.problem:
            log.warning(problem)
        self.problem = problem

    def _set_aside(self) -> bool:
        aside = f"{self.path}.damaged-{time.time_ns()}"
        for suffix in ("-wal", "-shm", ""):
            with contextlib.suppress(OSError):
                Path(f"{self.path}{suffix}").rename(aside + suffix)
        log.warning("the damaged store is kept as %s", aside)
        return Path(aside).exists()


def default_path() -> Path:
    return Path(locations.state_folder(), "memory.db")


def _connect(path: Path | None) -> sqlite3.Connection:
    if path:
        private_folder(path.parent)
        if not path.exists():
            path.touch(0o600)
    database = sqlite3.connect(path or ":memory:", timeout=0.2, check_same_thread=False)
    try:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > len(MIGRATIONS):
            raise CtxrouteError("written by a newer ctxroute, and left untouched; upgrade to use what it has learned")
        database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
        for number, script in enumerate(MIGRATIONS[version:], version + 1):
            database.executescript(f"BEGIN; {script}; PRAGMA user_version = {number}; COMMIT")
    except BaseException:
        database.close()
        raise
    return database


def _is_damage(error: Exception) -> bool:
    return _code(error) in _DAMAGE


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _storable(value: Any) -> Any:
    """SQLite takes only valid Unicode, which neither file names nor JSON promise."""
    if isinstance(value, str | Path):
        return str(value).encode(errors="replace").decode()
    return value
