"""The table `projects`: which projects are known, and by what each is known again.

Every table is keyed by a project's path. When a project turns up at another path, its rows follow it. When a stranger
turns up at its path, they are set aside until it is seen again.
"""

import contextlib
import hashlib
import os
import time
from pathlib import Path
from typing import NamedTuple

from ctxroute.repo.git import AS_GIVEN, git
from ctxroute.repo.identity import folder_identity, is_conclusive
from ctxroute.repo.project import main_checkout
from ctxrouted.memory.renames import holds_remembered_files
from ctxrouted.memory.store import Store
from ctxrouted.memory.turns import DAY

LANDMARK_DEPTH = 200  # commits back: far enough to have been pushed, and near enough to be found at once
_ASIDE = "set aside from "


class _Record(NamedTuple):
    project: str
    at: float
    folder: str | None  # its identity; None if it has not been seen since identities are kept
    commits: str  # two of its history, and its remote


class Arrival(NamedTuple):
    """What it means for the store that a project is at `root`."""

    root: Path
    folder: str
    commits: str
    displaces: bool  # the rows under this path are another project's
    came_from: str | None  # the key that its own rows are under, if that is not this path


def paths(store: Store) -> list[Path]:
    """The known projects, the most recently used first."""
    rows = store.run("SELECT project FROM projects ORDER BY at DESC")
    return [Path(project) for (project,) in rows if not project.startswith(_ASIDE)]


def left_behind(store: Store, root: Path) -> list[Path]:
    """The keys of projects that were once at this path or below it, such as removed worktrees."""
    keys = [project for (project,) in store.run("SELECT project FROM projects")]
    aside = [key for key in keys if key.startswith(f"{_ASIDE}{root} at ")]
    return [Path(key) for key in aside + [key for key in keys if key.startswith(f"{root}/") and not os.path.isdir(key)]]


def note_use(store: Store, root: Path, at: float) -> None:
    store.run("UPDATE projects SET at = max(at, ?) WHERE project = ?", at, root)


def recognise(store: Store, root: Path, folder: str) -> Arrival:
    """Work out whose rows are whose. It may ask git, and changes nothing."""
    own = next(iter(_records(store, "project = ?", root)), None)
    stays = own is not None and own.folder == folder and is_conclusive(folder)
    if own and stays and own.commits and abs(time.time() - own.at) < DAY:
        return Arrival(root, folder, own.commits, False, None)
    former = None if stays else _former_self(store, root, folder, is_new=own is None)
    displaces = own is not None and not stays and (former is not None or not _is_same(store, own, root, folder))
    return Arrival(root, folder, _landmarks(root), displaces, former)


def register(store: Store, arrival: Arrival) -> None:
    root = arrival.root
    if arrival.displaces:
        store.move_project(str(root), f"{_ASIDE}{root} at {time.time_ns()}")
    if arrival.came_from:
        store.move_project(arrival.came_from, str(root))
    store.run("INSERT OR IGNORE INTO projects (project, at) VALUES (?, ?)", root, time.time())
    store.run("UPDATE projects SET folder = ?, commits = ? WHERE project = ?", arrival.folder, arrival.commits, root)


def identify_all(store: Store) -> None:
    """Record the identities that are missing, in case those projects move before their next use."""
    for record in _records(store, "folder IS ?", None):
        if folder := folder_identity(Path(record.project)):
            statement = "UPDATE projects SET folder = ?, commits = ? WHERE project = ? AND folder IS NULL"
            store.run(statement, folder, _landmarks(Path(record.project)), record.project)


def _records(store: Store, condition: str, value: object) -> list[_Record]:
    return [
        _Record(*row)
        for row in store.run(f"SELECT {', '.join(_Record._fields)} FROM projects WHERE {condition}", value)
    ]


def _former_self(store: Store, root: Path, folder: str, is_new: bool) -> str | None:
    """The key of this project's rows, if it was renamed, or moved from another file system."""
    for record in _records(store, "folder = ?", folder):
        has_left = record.project.startswith(_ASIDE) or folder_identity(Path(record.project)) != folder
        if has_left and (is_conclusive(folder) or _has_its_content(store, record, root)):
            return record.project
    namesakes = (path for path in paths(store) if is_new and path.name == root.name and not main_checkout(root))
    for path in namesakes:
        if os.path.isdir(path.parent) and not os.path.lexists(path):  # deleted, not on a drive that is away
            (record,) = _records(store, "project = ?", path)
            if not _is_beside(record, path) and _has_its_content(store, record, root):
                return record.project
    return None


def _is_same(store: Store, record: _Record, root: Path, folder: str) -> bool:
    """Whether the folder at a known path is that project still, or a clone or copy in place of one that is gone."""
    if record.folder is None or (record.folder == folder and not record.commits):
        return True
    return (record.folder == folder or not _is_beside(record, root)) and _has_its_content(store, record, root)


def _is_beside(record: _Record, root: Path) -> bool:
    """Whether the record's own folder lies beside its old path, under another name."""
    with contextlib.suppress(OSError), os.scandir(root.parent) as entries:
        return any(entry.is_dir() and folder_identity(Path(entry.path)) == record.folder for entry in entries)
    return False


def _has_its_content(store: Store, record: _Record, root: Path) -> bool:
    if not record.commits:
        return holds_remembered_files(store, record.project, root)
    marks = record.commits.split()
    asked = "".join(f"{mark}\n" for mark in marks).encode()
    return (
        b" commit " in (git(root, *AS_GIVEN, "cat-file", "--batch-check", stdin=asked) or b"") or _remote(root) in marks
    )


def _landmarks(root: Path) -> str:
    """The newest commit, an older one, and the remote."""
    marks = []
    with contextlib.suppress(TimeoutError):
        if os.path.lexists(root / ".git"):
            options = ("--first-parent", f"--max-count={LANDMARK_DEPTH}")
            commits = (git(root, *AS_GIVEN, "rev-list", *options, "HEAD", "--", seconds=0.3) or b"").decode().split()
            marks = [*commits[:1], *commits[-1:], _remote(root)]
    return " ".join(filter(None, marks))


def _remote(root: Path) -> str:
    """A hash of the address that it was cloned from, which may hold a password."""
    address = git(root, *AS_GIVEN, "config", "remote.origin.url", seconds=0.3)
    return f"remote-{hashlib.sha256(address).hexdigest()[:16]}" if address else ""
