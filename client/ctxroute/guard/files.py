"""What would be lost for good if files were deleted or overwritten."""

import glob
import os
from collections.abc import Iterator
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path

from ctxroute import locations
from ctxroute.guard.effects import Change, Effect
from ctxroute.guard.places import MAX_PATH_CHARS, is_scratch, resolved
from ctxroute.guard.repository import Inquiry, Repository
from ctxroute.guard.rules import Violation
from ctxroute.guard.worth import is_clutter, is_precious
from ctxroute.repo.file_types import Content, file_type
from ctxroute.repo.roles import DEPENDENCY_FOLDERS
from ctxroute.text.shell import DOWNLOAD, UNKNOWN, absolute

MAX_MATCHES = 2000  # of one pattern
MAX_FOLDERS = 400  # that are looked into below one path

# These are asked about without a look, so that nothing hangs on what this process may list.
_PERSONAL = frozenset(
    """documents desktop downloads pictures photos music movies videos dropbox library .aws .azure .claude .claude.json
    .codex .config .docker .gitconfig .gnupg .kube .local .password-store""".split()
)
_SERVERS_DATA = tuple(f"/var/lib/{name}/" for name in "docker mysql mongodb postgresql redis".split())


def file_losses(effect: Effect, cwd: str, root: Path | None, inquiry: Inquiry) -> Iterator[Violation]:
    named = absolute(effect.path.replace("\0", ""), cwd)
    is_unknown = UNKNOWN in named or DOWNLOAD in named or len(named) > MAX_PATH_CHARS
    if effect.change not in (Change.DELETE, Change.WIPE, Change.REPLACE) or is_unknown:
        return
    pattern = resolved(effect, named).rstrip("/") or "/"
    if is_scratch(pattern, root) or not DEPENDENCY_FOLDERS.isdisjoint(pattern.split("/")):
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
    inner = [os.path.dirname(file) for file in _files(paths, top) if file.endswith("/.git")]
    changed = [path for _, path in repository.work_in(paths) if path.rstrip("/") not in inner]
    if any(_is_chosen(path.removeprefix(top), effect) for path in changed):
        return "delete-work"
    if top in paths and _is_chosen(".git", effect) and _in_git_folder(repository, f"{top}/.git"):
        return "delete-git"
    precious = [file for file in _files(paths, top) if is_precious(file) and _is_chosen(file.removeprefix(top), effect)]
    if os.path.isdir(f"{top}/.git") and repository.ignored(precious):  # those of a worktree are copies
        return "delete-work"
    others = (Repository(folder, repository.inquiry) for folder in inner if folder != top)
    return next(filter(None, (_in_repository(other, [other.top], effect) for other in others)), None)


def _outside_git(pattern: str, paths: list[str], effect: Effect, root: Path | None, inquiry: Inquiry) -> str | None:
    home = os.path.realpath(locations.home())
    in_project = root is not None and f"{pattern}/".startswith(f"{root}/")
    base = str(root) if in_project else home
    rule = "delete-work" if in_project else "personal-files"
    parts = pattern.removeprefix(f"{base}/").lower().split("/")
    if is_clutter(pattern.removeprefix(base)):
        return None
    is_whole = pattern in ("/", home) or (parts[0] in _PERSONAL and parts[1:] in ([], ["*"]) and not in_project)
    if is_whole or f"{pattern}/".startswith(_SERVERS_DATA):
        return rule
    # Programs keep their state in hidden folders, and one such file is seldom missed.
    is_state = (
        not in_project and (parts[0][:1] == "." or not pattern.startswith(f"{home}/")) and parts[0] not in _PERSONAL
    )
    if is_state and effect.change != Change.WIPE and not is_precious(pattern):
        return None
    for file in _files(paths, base):
        if file.endswith("/.git"):
            if _in_repository(Repository(os.path.dirname(file), inquiry), [os.path.dirname(file)], effect):
                return "delete-work"
        elif _is_chosen(file.removeprefix(base), effect) and not inquiry.own.made(file):
            return rule
    return None


def _files(paths: list[str], base: str) -> Iterator[str]:
    """The files at and below the paths, less clutter. Of a repository other than `base`, only its `.git` comes."""
    for path in (path for path in paths if not is_clutter(path.removeprefix(base))):
        if os.path.isfile(path):
            yield path
        for folder, folders, files in islice(os.walk(path), MAX_FOLDERS):
            if folder != base and ".git" in (*folders, *files):
                folders.clear()
                yield f"{folder}/.git"
                continue
            folders[:] = [name for name in folders if name != ".git" and not is_clutter(name)]
            yield from (f"{folder}/{name}" for name in files if name != ".git" and not is_clutter(name))


def _is_chosen(path: str, effect: Effect) -> bool:
    return not effect.only or any(fnmatch(part, name) for part in path.split("/") for name in effect.only)
