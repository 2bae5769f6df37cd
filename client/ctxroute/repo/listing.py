"""The files of a project: those that git would list, less what is never worth sending or never allowed."""

import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from ctxroute.config import switches
from ctxroute.errors import CtxrouteError
from ctxroute.privacy.deny import deny_rules
from ctxroute.privacy.sensitive import is_sensitive
from ctxroute.repo.git import git
from ctxroute.repo.patterns import Patterns
from ctxroute.repo.project import is_worktree
from ctxroute.repo.roles import DEPENDENCY_FOLDERS, is_noise
from ctxroute.repo.sources import decode, read_regular, split_lines

IGNORE_FILE = ".ctxrouteignore"
MAX_FILES = 300_000
MAX_RULES = 5000
MAX_DEPTH = 100  # of folders

OnNested = Callable[[Path], None]  # told of each nested repository before it is listed

# Where no repository says what is output, these names do.
_OUTPUT_FOLDERS = DEPENDENCY_FOLDERS | {".git", ".hg", ".svn", "build", "dist", "target", "venv"}


def list_files(root: Path, seconds: float = 120, on_nested: OnNested = lambda _: None) -> list[str]:
    """Sorted paths relative to `root`, chosen by name alone. Raises `TimeoutError` after `seconds`."""
    excluded = own_rules(root)
    paths = set()
    for path in _tree(root, time.monotonic() + seconds, on_nested):
        if path.count("/") <= MAX_DEPTH and not (
            is_noise(path) or is_sensitive(f"{root}/{path}") or (excluded and excluded.matches(path))
        ):
            paths.add(path)
            if len(paths) > MAX_FILES:
                raise CtxrouteError(f"over {MAX_FILES:,} files; list the folders to leave out in {IGNORE_FILE}")
    return sorted(paths)


def own_rules(root: Path) -> Patterns:
    """Rules that cannot be read stop the listing: going on would send what they were meant to keep back."""
    path = root / IGNORE_FILE
    rules = read_regular(os.path.realpath(path)) if os.path.lexists(path) else b""
    if rules is None or b"\0" in rules or rules.count(b"\n") > MAX_RULES:
        raise CtxrouteError(f"{path} must be a readable UTF-8 file of at most {MAX_RULES:,} lines")
    return Patterns(split_lines(decode(rules)))


def _tree(folder: Path, deadline: float, on_nested: OnNested) -> Iterator[str]:
    listed = None
    if os.path.lexists(folder / ".git"):
        arguments = ("ls-files", "-z", "--stage", "--others", "--exclude-standard")
        listed = git(folder, "--work-tree=.", *arguments, seconds=deadline - time.monotonic())
    for entry in _walk(folder, deadline) if listed is None else _entries(listed):
        if not entry.endswith("/"):
            yield entry
        elif len(folder.parts) <= MAX_DEPTH and _is_nested_repository(folder / entry):
            on_nested(folder / entry)
            yield from (entry + path for path in _nested_tree(folder / entry, deadline, on_nested))


def _nested_tree(folder: Path, deadline: float, on_nested: OnNested) -> Iterator[str]:
    """What a repository keeps back as a project of its own, it keeps back inside another too."""
    if not switches.off(folder).is_set():
        excluded, denied = own_rules(folder), deny_rules(folder, None, Path(os.devnull))
        yield from (
            path for path in _tree(folder, deadline, on_nested) if not (excluded.matches(path) or denied.covers(path))
        )


def _entries(listed: bytes) -> Iterator[str]:
    """Paths from `git ls-files --stage --others`; a submodule or nested repository ends in a slash."""
    for record in os.fsdecode(listed).split("\0")[:-1]:
        stage, tab, path = record.partition("\t")
        if not (tab and stage[:6].isdigit()):
            yield record
        else:
            yield path + "/" if stage.startswith("160000") else path


def _walk(folder: Path, deadline: float) -> Iterator[str]:
    """The same entries, where git cannot give them."""
    import rignore

    repositories = []

    def skip(entry: Path) -> bool:
        if time.monotonic() > deadline:
            return True
        if entry != folder and os.path.lexists(entry / ".git"):
            repositories.append(f"{entry.relative_to(folder)}/")
            return True
        return entry != folder and entry.name in _OUTPUT_FOLDERS

    options = {"ignore_hidden": False, "require_git": False, "read_ignore_files": False, "read_parents_ignores": False}
    entries = rignore.walk(folder, **options, should_exclude_entry=skip)  # type: ignore[arg-type]
    while True:
        try:
            entry = next(entries, None)
        except OSError:  # an unreadable folder
            continue
        if entry is None:
            break
        if os.path.isfile(entry):
            yield str(entry.relative_to(folder))
    if time.monotonic() > deadline:
        raise TimeoutError(f"listing {folder} took too long")
    yield from repositories


def _is_nested_repository(folder: Path) -> bool:
    """False for a submodule that is not checked out, and for a worktree, which is a project of its own."""
    return os.path.realpath(folder) == str(folder) and os.path.exists(folder / ".git") and not is_worktree(folder)
