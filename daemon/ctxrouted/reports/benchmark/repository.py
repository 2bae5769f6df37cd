"""Reading a repository's past: its trees and files, and which commits were there at a given time."""

import os
import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from pathlib import Path

from ctxroute.repo.git import git

Tree = dict[str, str]  # the id of each file's blob, by path

_REFLOG_ENTRY = re.compile(r"^(\w+) .*@\{(\d+)\}$", re.MULTILINE)


class Repository:
    """A git repository, bare or not, that is only read. What a partial clone lacks reads as empty."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.tree = lru_cache(maxsize=16)(self._tree)
        self._reflogs: dict[str, list[tuple[str, str]]] = {}

    def output(self, *arguments: str) -> str:
        """Run git, and return what it prints."""
        return os.fsdecode(git(self.path, *arguments) or b"")

    def blob(self, name: str) -> bytes:
        """Return the content of a blob."""
        return git(self.path, "cat-file", "blob", name) or b""

    @cached_property
    def branches(self) -> dict[str, str]:
        """The tip of each branch."""
        rows = self.output("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads").split("\n")
        return dict(row.split(" ") for row in rows if row)

    def position(self, ref: str, time: int) -> str:
        """Return where a ref stood just before a time, or the empty string if its reflog does not say."""
        if ref not in self._reflogs:
            log = self.output("log", "--walk-reflogs", "--date=unix", "--format=%H %gd", ref, "--")
            self._reflogs[ref] = _REFLOG_ENTRY.findall(log)
        return next((commit for commit, moved in self._reflogs[ref] if int(moved) < time), "")

    def before(self, time: int, tips: Iterable[str]) -> list[str]:
        """Follow each tip back to its last commit from before a time. Unknown tips and repeats are left out."""
        found = []
        for commit in tips:
            while commit in self._commits:
                committed, parent = self._commits[commit]
                if committed < time:
                    found.append(commit)
                    break
                commit = parent
        return list(dict.fromkeys(found))

    @cached_property
    def _commits(self) -> dict[str, tuple[int, str]]:
        """The time and the first parent of each commit."""
        commits = {}
        for row in self.output("rev-list", "--all", "--reflog", "--timestamp", "--parents").splitlines():
            time, commit, *parents = row.split()
            commits[commit] = (int(time), parents[0] if parents else "")
        return commits

    def _tree(self, commit: str) -> Tree:
        tree = {}
        for row in self.output("ls-tree", "-rz", "--end-of-options", commit).split("\0")[:-1]:
            about, path = row.split("\t", 1)
            _, kind, name = about.split()
            if kind == "blob":
                tree[path] = name
        return tree
