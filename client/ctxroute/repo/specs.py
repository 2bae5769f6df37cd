"""Specs in flight: folders such as specs/<slug>/ that hold requirements, a design and a list of tasks."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ctxroute.repo.roles import DEPENDENCY_FOLDERS
from ctxroute.repo.sources import decode, read_regular

MAX_SPECS = 200  # in one folder
STATUS_LINES = 40  # further down, a status line is about a single task

# The furthest first.
_PHASES = {
    "tasks.md": "tasks",
    "design.md": "design",
    "plan.md": "design",
    "requirements.md": "requirements",
    "spec.md": "requirements",
}
_STATUS = re.compile(r"[\s>#*_|-]{0,12}status[*_\s]{0,6}[:|][*_\s]{0,6}([^|]{1,200})", re.IGNORECASE)
_FINISHED = re.compile(
    r"\W*(?:complete|completed|done|finished|shipped|closed|archived|implemented|cancell?ed|superseded|abandoned)\b",
    re.IGNORECASE,
)
_TASK = re.compile(r"\s{0,40}(?:[-*+]|\d{1,4}[.)])\s{1,4}\[([ xX~-]?)\]\*?\s+(\S.*)")


@dataclass(frozen=True)
class Spec:
    slug: str
    path: str  # from the project's root, or absolute under an extra root
    layer: str  # the folder that holds its specs/, or "" for the project's own
    phase: str
    status: str
    modified: float
    open_tasks: tuple[str, ...]
    files: tuple[str, ...]  # that all this was read from


def find_specs(root: Path, extra_roots: Iterable[str]) -> list[Spec]:
    """Those that are not finished, the most recently changed first."""
    places = {
        folder: layer for layer, holder in _holders(root, extra_roots) for folder in _subfolders(holder)[:MAX_SPECS]
    }
    specs = (_read(root, folder, layer) for folder, layer in places.items())
    return sorted(filter(None, specs), key=lambda spec: (-spec.modified, spec.path))


def _holders(root: Path, extra_roots: Iterable[str]) -> Iterator[tuple[str, Path]]:
    extra = [Path(os.path.realpath(root / os.path.expanduser(given))) for given in extra_roots]
    for base in (root, *extra):
        layer = "" if base == root else base.name
        yield from ((layer, holder) for holder in (base / "specs", base / ".kiro/specs"))
        if base != root and base.name == "specs":
            yield base.parent.name, base
        for folder in _subfolders(base):
            if not folder.name.startswith(".") and folder.name not in DEPENDENCY_FOLDERS:
                yield folder.name, folder / "specs"


def _subfolders(folder: Path) -> list[Path]:
    """None of a folder that is reached through a link."""
    try:
        with os.scandir(folder) as entries:
            found = sorted(folder / entry.name for entry in entries if entry.is_dir(follow_symlinks=False))
    except (OSError, ValueError):
        return []
    return found if os.path.realpath(folder) == str(folder) else []


def _read(root: Path, folder: Path, layer: str) -> Spec | None:
    try:
        names = {name.lower(): name for name in os.listdir(folder)}
        contents = {
            key: data
            for key in _PHASES
            if key in names and (data := read_regular(f"{folder}/{names[key]}")) is not None
        }
        texts = {key: decode(data).split("\n") for key, data in contents.items() if b"\0" not in data}
        modified = max(os.stat(folder / names[key]).st_mtime for key in texts)
    except (OSError, ValueError):
        return None
    phase = _PHASES[next(iter(texts))]
    statuses = {key: status for key, lines in texts.items() if (status := _status(lines))}
    tasks = list(_tasks(texts.get("tasks.md", [])))
    open_tasks = tuple(text for text, is_open in tasks if is_open)
    status = next(iter(statuses.values()), "")
    # "Complete" on the requirements means only that they are, while a later file has tasks open.
    if (_FINISHED.match(status) and ("tasks.md" in statuses or not open_tasks)) or (
        tasks and not open_tasks and not statuses.get("tasks.md")
    ):
        return None
    path = str(folder.relative_to(root) if folder.is_relative_to(root) else folder)
    return Spec(
        folder.name, path, layer, phase, status, modified, open_tasks, tuple(f"{path}/{names[key]}" for key in texts)
    )


def _status(lines: list[str]) -> str:
    found = (_STATUS.match(line) for line in lines[:STATUS_LINES])
    return next((text for match in found if match and (text := match[1].strip(" \t*_`\"'"))), "")


def _tasks(lines: list[str]) -> Iterator[tuple[str, bool]]:
    fenced = False
    for line in lines:
        fenced ^= line.lstrip().startswith("```")
        if not fenced and (match := _TASK.match(line)):
            yield match[2].strip(), match[1].lower() != "x"
