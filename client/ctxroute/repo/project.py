"""Which project a folder belongs to."""

import os
from collections.abc import Iterator
from pathlib import Path

from ctxroute import locations
from ctxroute.errors import CtxrouteError
from ctxroute.repo.sources import read_regular

MARKERS = (
    *("pyproject.toml", "requirements.txt", "setup.py", "setup.cfg", "Pipfile", "package.json", "deno.json"),
    *("go.mod", "Cargo.toml", "pom.xml", "build.gradle", "build.gradle.kts", "build.sbt", "Gemfile", "composer.json"),
    *("Package.swift", "CMakeLists.txt", "stack.yaml", "cabal.project", "mix.exs", ".ctxroute.toml", ".hg"),
)


def find_root(folder: Path, start: Path | None = None) -> Path | None:
    """The real path of the project around `folder`, or None for home, `/` or a folder that is gone.

    `start` is where the conversation began. It stands in for a folder that the agent has wandered into and that
    nothing marks as a project.
    """
    if not folder.is_absolute() or not os.path.isdir(folder):
        return None
    return marked_root(folder, start) or (find_root(start) if start else next(_candidates(folder), None))


def marked_root(folder: Path, start: Path | None = None) -> Path | None:
    """The git work tree around `folder`, else the nearest folder with a marker.

    A repository nested in the project at `start` stays part of that, and under its ignore rules. A worktree does not.
    """
    root, outer = _nearest_marked(folder), _nearest_marked(start) if start and start != folder else None
    return outer if root and outer and root.is_relative_to(outer) and not main_checkout(root) else root


def main_checkout(folder: Path) -> Path | None:
    """The checkout that the folder is a linked worktree of, if it is one."""
    own = _pointer(f"{folder}/.git").removeprefix("gitdir:").strip()
    common = own and _pointer(os.path.join(folder, own, "commondir"))
    return Path(os.path.realpath(os.path.join(folder, own, common))).parent if common else None


def checkouts(root: Path) -> Iterator[tuple[Path, Path]]:
    """The project, its main checkout and its superprojects, each with the folder that its rules count from."""
    yield root, root
    if not os.path.isfile(f"{root}/.git"):
        return
    if main := main_checkout(root):
        yield main, root  # its rules are about the same files
    elif outer := next((folder for folder in root.parents if os.path.lexists(folder / ".git")), None):
        yield from checkouts(outer)


def _pointer(path: str) -> str:
    """The path that one of git's small files holds."""
    data = read_regular(path) or b""
    return "" if b"\0" in data else os.fsdecode(data).strip()


def _nearest_marked(folder: Path) -> Path | None:
    candidates = list(_candidates(folder))
    for names in ((".git",), MARKERS):
        for candidate in candidates:
            if any(os.path.exists(f"{candidate}/{name}") for name in names):
                return candidate
    return None


def require_root(folder: Path) -> Path:
    if root := find_root(folder.absolute()):
        return root
    raise CtxrouteError(f"{folder} is not in a project (the home folder and / never are); change to one first")


def _candidates(folder: Path) -> Iterator[Path]:
    """The folder and its parents, up to but without the home folder or any folder above it."""
    real, home = Path(os.path.realpath(folder)), os.path.realpath(locations.home()) + "/"
    for candidate in (real, *real.parents):
        if home.startswith(str(candidate).rstrip("/") + "/"):
            return
        yield candidate
