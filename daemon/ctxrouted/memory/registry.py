"""The table `projects`: which projects are known, and by what each is known again.

Every table is keyed by a project's path. When a project turns up at another path, its rows follow it. When a stranger
turns up at its path, they are set aside until it is seen again.
"""

import contextlib
import os
import time
from pathlib import Path
from typing import NamedTuple

from ctxroute.repo.git import AS_GIVEN, git
from ctxroute.repo.identity import folder_identity, is_conclusive
from ctxrouted.memory.renames import holds_remembered_files
from ctxrouted.memory.store import Store
from ctxrouted.memory.turns import DAY

LANDMARK_DEPTH = 200  # commits back: far enough to have been pushed, and near enough to be found at once
_ASIDE = "set aside from "


class _Record(NamedTuple):
    project: str
    at: float
    folder: str | None  # its identity; None if it has not been seen since identities are kept
    commits: str  # two of its history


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


def note_use(store: Store, root: Path, at: float) -> None:
    store.run("UPDATE projects SET at = max(at, ?) WHERE project = ?", at, root)


def recognise(store: Store, root: Path, folder: str) -> Arrival:
    """Work out whose rows are whose. It may ask git, and changes nothing."""
    own = next(iter(_records(store, "project = ?", root)), None)
    stays = own is not None and own.folder == folder and is_conclusive(folder)
    if own and stays and own.commits and abs(time.time() - own.at) < DAY:
        return Arrival(root, folder, own.commits, False, None)
    former = None if stays else _former_self(store, root, folder)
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


def _former_self(store: Store, root: Path, folder: str) -> str | None:
    for record in _records(store, "folder = ?", folder):
        has_left = record.project.startswith(_ASIDE) or folder_identity(Path(record.project)) != folder
        if has_left and (is_conclusive(folder) or _has_its_content(store, record, root)):
            return record.project
    return None


def _is_same(store: Store, record: _Record, root: Path, folder: str) -> bool:
    """Whether the folder at a known path is that project still, or a new clone or copy of it."""
    if record.folder is None or (record.folder == folder and not record.commits):
        return True
    return _has_its_content(store, record, root)


def _has_its_content(store: Store, record: _Record, root: Path) -> bool:
    if not record.commits:
        return holds_remembered_files(store, record.project, root)
    asked = "".join(f"{commit}\n" for commit in record.commits.split()).encode()
    return b" commit " in (git(root, *AS_GIVEN, "cat-file", "--batch-check", stdin=asked) or b"")


def _landmarks(root: Path) -> str:
    """The newest commit, and an older one."""
    commits = []
    with contextlib.suppress(TimeoutError):
        if os.path.lexists(root / ".git"):
            options = ("--first-parent", f"--max-count={LANDMARK_DEPTH}")
            commits = (git(root, *AS_GIVEN, "rev-list", *options, "HEAD", "--", seconds=0.3) or b"").decode().split()
    return " ".join(commits[:1] + commits[-1:])
