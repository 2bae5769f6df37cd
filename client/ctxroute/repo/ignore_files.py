"""Ignore files at any depth of a tree, read as git reads .gitignore, and git's own rules beside those."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from ctxroute import locations
from ctxroute.errors import CtxrouteError
from ctxroute.repo.git import AS_GIVEN, git
from ctxroute.repo.patterns import Patterns
from ctxroute.repo.sources import decode, read_regular, split_lines
from ctxroute.storage import Stamp, stamp

GIT_FILE = ".gitignore"
OWN_FILE = ".ctxrouteignore"
MAX_RULES = 5000

# The files that bear on one folder, the strongest first, each with the length of the path that leads to it.
_Stack = tuple[tuple[int, Patterns], ...]


class IgnoreTree:
    """The ignore files of one name below `top`. It reads each once, so make one for each occasion."""

    def __init__(self, top: Path, name: str, weaker: Sequence[str] = (), ignore_case: bool = False) -> None:
        """`weaker` are further files whose rules count from the top."""
        self._top = str(top)
        self._name = name
        self._ignore_case = ignore_case
        self._stacks: dict[str, _Stack | None] = {}
        self._base: _Stack = tuple((0, rules) for path in weaker if (rules := self._read(path)) is not None)

    def excludes(self, path: str, boundary: str = "") -> bool:
        """Whether the file, or the folder if it ends in a slash, is ignored. Files within `boundary` have no say."""
        stack = self._stack(path.rstrip("/").rpartition("/")[0], boundary)
        return stack is None or (bool(stack) and _decide(stack, path))

    def _stack(self, folder: str, boundary: str) -> _Stack | None:
        """None if the folder is itself ignored: as in git, nothing below it can then be let in again."""
        if folder in self._stacks:
            return self._stacks[folder]
        prefix = f"{folder}/" if folder else ""
        stack = self._stack(folder.rpartition("/")[0], boundary) if folder else self._base
        if stack is None or (folder and _decide(stack, prefix)):
            stack = None
        elif not (boundary and prefix.startswith(boundary)):
            rules = self._read(f"{self._top}/{prefix}{self._name}")
            stack = stack if rules is None else ((len(prefix), rules), *stack)
        self._stacks[folder] = stack
        return stack

    def _read(self, path: str) -> Patterns | None:
        if not os.access(path, os.F_OK, follow_symlinks=False):  # the usual case, and quicker than a failing stat
            return None
        return _patterns(path, stamp(path), self._ignore_case)


def _decide(stack: _Stack, path: str) -> bool:
    for skipped, rules in stack:
        if (verdict := rules.verdict(path[skipped:])) is not None:
            return verdict
    return False


@lru_cache(maxsize=1024)
def _patterns(path: str, _version: Stamp | None, ignore_case: bool) -> Patterns:
    """The file's rules. If it is ours and cannot be read, going on would show what it was meant to keep back."""
    rules = read_regular(os.path.realpath(path))
    if path.endswith(OWN_FILE) and (rules is None or b"\0" in rules or rules.count(b"\n") > MAX_RULES):
        raise CtxrouteError(f"{path} must be a readable UTF-8 file of at most {MAX_RULES:,} lines")
    text = decode(rules or b"")
    return Patterns(text.splitlines() if path.endswith(OWN_FILE) else split_lines(text), ignore_case=ignore_case)


@dataclass(frozen=True)
class GitSetup:
    """What git's configuration adds to the .gitignore files of a repository."""

    folder: str  # the repository's own, or empty without one
    exclude_files: tuple[str, ...]  # the stronger first
    config_files: tuple[str, ...]  # that all this depends on
    ignore_case: bool


def git_setup(root: Path) -> GitSetup:
    """Asks git only when its configuration has changed."""
    home = locations.home()
    shared = f"{locations.variable('XDG_CONFIG_HOME') or f'{home}/.config'}/git"
    configs = (
        locations.variable("GIT_CONFIG_GLOBAL") or f"{home}/.gitconfig",
        f"{shared}/config",
        f"{root}/.git" if os.path.isfile(f"{root}/.git") else f"{root}/.git/config",
    )
    return _git_setup(root, shared, configs, tuple(map(stamp, configs)))


@lru_cache(maxsize=64)
def _git_setup(root: Path, shared: str, configs: tuple[str, ...], _versions: object) -> GitSetup:
    def ask(*arguments: str) -> str:
        return os.fsdecode(git(root, *AS_GIVEN, *arguments) or b"").removesuffix("\n")

    folder, _, local = ask("rev-parse", "--absolute-git-dir", "--git-path", "info/exclude").partition("\n")
    personal = ask("config", "--path", "core.excludesFile") or f"{shared}/ignore"
    files = tuple(os.path.join(root, path) for path in (local, personal) if path)
    return GitSetup(folder, files, configs, ask("config", "--bool", "core.ignoreCase") == "true")


class GitIgnore:
    """What git ignores in one repository: all that its rules match, less what it tracks."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._setup = git_setup(root)
        self._tree = IgnoreTree(root, GIT_FILE, self._setup.exclude_files, self._setup.ignore_case)

    def excludes(self, path: str) -> bool:
        if not self._tree.excludes(path):
            return False
        if not self._setup.folder:
            return True
        return path.rstrip("/") not in _tracked(self._root, stamp(f"{self._setup.folder}/index"))


@lru_cache(maxsize=8)
def _tracked(root: Path, _version: Stamp | None) -> frozenset[str]:
    return frozenset(os.fsdecode(git(root, *AS_GIVEN, "ls-files", "-z") or b"").split("\0"))
