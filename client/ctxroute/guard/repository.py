"""Questions to git about what it could not bring back."""

import os
import time
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from ctxroute.guard.authorship import Authorship
from ctxroute.guard.worth import is_clutter

MAX_SECONDS = 0.4  # for all the questions about one script
MAX_PATHSPECS = 200


@dataclass
class Inquiry:
    """What is known while one script is judged."""

    own: Authorship
    deadline: float = field(default_factory=lambda: time.monotonic() + MAX_SECONDS)
    # By repository: whether the script has so far put away only the tracked changes, or the untracked files too.
    saved: dict[str, bool] = field(default_factory=dict)
    staged: set[str] = field(default_factory=set)  # the repositories in which it has staged all
    unstashed: set[str] = field(default_factory=set)  # those in which it has applied a stash

    def seconds(self) -> float:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left

    def repository(self, path: str) -> "Repository | None":
        """The one that holds the path. A repository at home keeps its dotfiles, and not all that lies below."""
        folders = (str(folder) for folder in (Path(path), *Path(path).parents))
        top = next((folder for folder in folders if os.path.lexists(f"{folder}/.git")), None)
        return Repository(top, self) if top and top != os.path.realpath(os.path.expanduser("~")) else None


@dataclass(frozen=True)
class Repository:
    top: str
    inquiry: Inquiry

    def work_in(self, paths: Collection[str] = ()) -> list[tuple[str, str]]:
        """The uncommitted files at or below these absolute paths that are worth asking about, after their status."""
        from ctxroute.repo.git import uncommitted

        saved_all = self.inquiry.saved.get(self.top)
        only = paths if len(paths) <= MAX_PATHSPECS else [os.path.commonpath(list(paths))]
        changes = [] if saved_all else uncommitted(Path(self.top), self.inquiry.seconds(), only)
        return [
            (status, f"{self.top}/{path}")
            for status, path in changes
            if (status == "??" or saved_all is None) and not (status == "??" and is_clutter(path))
            if not self.inquiry.own.made(f"{self.top}/{path}".rstrip("/"))
        ]

    def ignored(self, paths: list[str]) -> list[str]:
        listed = os.fsencode("\0".join(paths))
        return self.ask("check-ignore", "-z", "--stdin", stdin=listed).split("\0")[:-1] if paths else []

    def has_own_history(self) -> bool:
        """Whether it holds commits or stashes that no remote has, other than this conversation's."""
        return self.has_unshared("--branches", "--glob=refs/stash*", "--not", "--remotes")

    def has_unshared(self, *revisions: str) -> bool:
        return self.any_is_older(self.ask("log", "--format=%ct", "--max-count=200", *revisions, "--").split())

    def any_is_older(self, times: list[str]) -> bool:
        """Whether any of these commits' times lies outside the conversation's calls. They are in whole seconds."""
        return any(not self.inquiry.own.was_working(int(at), slack=1) for at in times if at.isdecimal())

    def ask(self, *arguments: str, stdin: bytes = b"", folder: str = "") -> str:
        from ctxroute.repo.git import git  # late: `subprocess` is slow to import, and few commands get here

        output = git(Path(folder or self.top), *arguments, stdin=stdin, seconds=self.inquiry.seconds())
        return os.fsdecode(output or b"").rstrip("\n")
