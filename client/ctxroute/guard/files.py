"""What would be lost for good if files were deleted or overwritten."""

import glob
import os
from collections.abc import Callable, Iterator
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path

from ctxroute import locations
from ctxroute.guard.effects import Change, Effect
from ctxroute.guard.places import MAX_PATH_CHARS, is_scratch, resolved
from ctxroute.guard.repository import Inquiry, Repository
from ctxroute.guard.rules import Violation
from ctxroute.guard.worth import is_clutter, is_clutter_anywhere, is_precious
from ctxroute.repo.file_types import Content, file_type
from ctxroute.repo.roles import DEPENDENCY_FOLDERS
from ctxroute.text.shell import DOWNLOAD, UNKNOWN, absolute

MAX_MATCHES = 2000  # of one pattern
MAX_FOLDERS = 400  # that are looked into below one path

# These are asked about even where they seem empty: macOS may let the agent's shell see more than the daemon.
_PERSONAL = frozenset(
    """documents desktop downloads pictures photos music movies videos dropbox library .aws .azure .claude .claude.json
    .codex .config .docker .gitconfig .gnupg .kube .local .password-store""".split()
)
_SHARED_WITH_PROGRAMS = frozenset({"library", ".config", ".docker", ".local"})
_SERVERS_DATA = tuple(f"/var/lib/{name}/" for name in "docker mysql mongodb postgresql redis".split())


def file_losses(effect: Effect, cwd: str, root: Path | None, inquiry: Inquiry) -> Iterator[Violation]:
    named = absolute(effect.path.replace("\0", ""), cwd)
    is_unknown = UNKNOWN in named or DOWNLOAD in named or len(named) > MAX_PATH_CHARS
    if effect.change not in (Change.DELETE, Change.WIPE, Change.REPLACE, Change.MOVE) or is_unknown:
        return
    pattern = resolved(effect, named).rstrip("/") or "/"
    if effect.change == Change.MOVE:
        inquiry.moved.update(_matches(pattern))
        return
    if is_scratch(f"{pattern}/{UNKNOWN}" if effect.only else pattern, root) or not DEPENDENCY_FOLDERS.isdisjoint(
        pattern.split("/")
    ):
        return
    if effect.only and all(map(is_clutter, effect.only)):
        return
    paths = [path for path in _matches(pattern) if _is_reached(path, effect)]
    if effect.change == Change.REPLACE and not paths:
        return
    repository = inquiry.repository(os.path.dirname(pattern) if glob.has_magic(pattern) else pattern)
    if repository and f"{pattern}/".startswith(f"{repository.top}/.git/"):
        rule = _in_git_folder(repository, pattern)
    elif repository:
        rule = _in_repository(repository, paths, effect) if paths else None
    else:
        rule = _outside_git(pattern, paths, effect, root, inquiry)
    if rule:
        yield Violation.of(rule, pattern)


def _matches(pattern: str) -> list[str]:
    if os.path.lexists(pattern):
        return [pattern]
    # Many wildcards could walk the whole disk.
    return list(islice(glob.iglob(pattern), MAX_MATCHES)) if sum(map(glob.has_magic, pattern.split("/"))) <= 3 else []


def _is_reached(path: str, effect: Effect) -> bool:
    if os.path.islink(path) or not (os.path.isfile(path) or (effect.change == Change.WIPE and os.path.isdir(path))):
        return False
    # Output is redirected into the same file again and again.
    is_output = file_type(path).content not in (Content.CODE, Content.PROSE) or path.endswith(".txt")
    return effect.change != Change.REPLACE or not is_output or is_precious(path)


def _in_git_folder(repository: Repository, path: str) -> str | None:
    is_history = path.removeprefix(f"{repository.top}/.git").strip("/*") in ("", "objects", "refs")
    is_own = os.path.isdir(f"{repository.top}/.git")  # a worktree's or a submodule's is elsewhere
    return "delete-git" if is_history and is_own and repository.has_own_history() else None


def _in_repository(repository: Repository, paths: list[str], effect: Effect) -> str | None:
    top = repository.top
    inner = [os.path.dirname(file) for file in files_below(paths, top) if file.endswith("/.git")]
    changed = [path for _, path in repository.work_in(paths) if path not in inner]
    if any(_is_chosen(path.removeprefix(top), effect) for path in changed):
        return "delete-work"
    if top in paths and _is_chosen(".git", effect) and _in_git_folder(repository, f"{top}/.git"):
        return "delete-git"
    precious = [
        file for file in files_below(paths, top) if is_precious(file) and _is_chosen(file.removeprefix(top), effect)
    ]
    precious = [file for file in precious if file not in repository.inquiry.own.given_up]
    if os.path.isdir(f"{top}/.git") and repository.ignored(precious):  # those of a worktree are copies
        return "delete-work"
    others = (Repository(folder, repository.inquiry) for folder in inner if folder != top)
    return next(filter(None, (_in_repository(other, [other.top], effect) for other in others)), None)


def _outside_git(pattern: str, paths: list[str], effect: Effect, root: Path | None, inquiry: Inquiry) -> str | None:
    if root is not None and f"{pattern}/".startswith(f"{root}/"):
        return _first_loss(files_below(paths, str(root)), str(root), effect, inquiry, "delete-work")
    home = os.path.realpath(locations.home())
    top, _, rest = pattern.removeprefix(f"{home}/").lower().partition("/")
    if is_clutter_anywhere(pattern.removeprefix(home)):
        return None
    if pattern in ("/", home) or (top in _PERSONAL and rest in ("", "*")) or f"{pattern}/".startswith(_SERVERS_DATA):
        return "personal-files"
    if top in _PERSONAL - _SHARED_WITH_PROGRAMS and not _matches(pattern):
        return "personal-files"
    # Programs keep their state in hidden folders and outside home, and one such file is seldom missed.
    is_programs = top[:1] in ("", ".") and top not in _PERSONAL
    if is_programs and effect.change != Change.WIPE and not is_precious(pattern):
        return None
    return _first_loss(files_below(paths, home, is_clutter_anywhere), home, effect, inquiry, "personal-files")


def _first_loss(files: Iterator[str], base: str, effect: Effect, inquiry: Inquiry, rule: str) -> str | None:
    for file in files:
        folder, name = os.path.split(file)
        if name == ".git":
            if _in_repository(Repository(folder, inquiry), [folder], effect):
                return "delete-work"
        elif _is_chosen(file.removeprefix(base), effect) and not (inquiry.own.made(file) or file in inquiry.moved):
            return rule
    return None


def files_below(paths: list[str], base: str, is_skipped: Callable[[str], bool] = is_clutter) -> Iterator[str]:
    """The files at and below the paths, less clutter. Of a repository other than `base`, only its `.git` comes."""
    for path in (path for path in paths if not is_skipped(path.removeprefix(base))):
        if os.path.isfile(path):
            yield path
        for folder, folders, files in islice(os.walk(path), MAX_FOLDERS):
            if folder != base and ".git" in (*folders, *files):
                folders.clear()
                yield f"{folder}/.git"
                continue
            inner = folder.removeprefix(base)
            folders[:] = [name for name in folders if name != ".git" and not is_skipped(f"{inner}/{name}")]
            yield from (f"{folder}/{name}" for name in files if name != ".git" and not is_skipped(f"{inner}/{name}"))


def _is_chosen(path: str, effect: Effect) -> bool:
    """A pattern with a slash is for the path's end, and any other for one of its names."""
    return not effect.only or any(
        fnmatch(path, f"*{pattern.lstrip('.')}")
        if "/" in pattern
        else any(fnmatch(n, pattern) for n in path.split("/"))
        for pattern in effect.only
    )
