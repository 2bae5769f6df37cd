"""Questions to git about what it could not bring back."""

import os
import time
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from ctxroute.guard.authorship import Authorship
from ctxroute.guard.progress import Progress, Share
from ctxroute.guard.worth import is_clutter

MAX_SECONDS = 0.4  # for all the questions about one script
MAX_PATHSPECS = 200
MAX_NARROW_QUESTIONS = 2


@dataclass
class Inquiry:
    """What is known while one script is judged."""

    own: Authorship
    deadline: float = field(default_factory=lambda: time.monotonic() + MAX_SECONDS)
    progress: defaultdict[str, Progress] = field(default_factory=lambda: defaultdict(Progress))  # by repository
    moved: set[str] = field(default_factory=set)  # the paths that the script has moved or copied elsewhere
    statuses: dict[str, list[tuple[str, str]]] = field(default_factory=dict)  # of whole repositories
    narrow_questions: int = 0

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

    @property
    def progress(self) -> Progress:
        return self.inquiry.progress[self.top]

    def work_in(self, paths: Collection[str] = ()) -> list[tuple[str, str]]:
        """The uncommitted files at or below these absolute paths that are worth asking about, after their status."""
        below = tuple(f"{path}/" for path in paths or [self.top])
        moved = tuple(f"{path}/" for path in self.inquiry.moved)
        changes = ((status, f"{self.top}/{path}".rstrip("/")) for status, path in self._status(paths))
        return [
            (status, path)
            for status, path in changes
            if f"{path}/".startswith(below) and not f"{path}/".startswith(moved) and self._is_work(status, path)
        ]

    def _is_work(self, status: str, path: str) -> bool:
        if status == "??":
            is_safe = self.progress.saved == Share.ALL or is_clutter(path.removeprefix(self.top))
        else:
            is_safe = self.progress.saved >= Share.TRACKED
        is_only_staged = status in ("AD", "MD")
        return not is_safe and (is_only_staged or not self.inquiry.own.made(path))

    def _status(self, paths: Collection[str]) -> list[tuple[str, str]]:
        """A narrow question is quicker in a large repository, but one for each of many paths is not."""
        from ctxroute.repo.git import uncommitted

        inquiry = self.inquiry
        if self.top not in inquiry.statuses:
            if 0 < len(paths) <= MAX_PATHSPECS and inquiry.narrow_questions < MAX_NARROW_QUESTIONS:
                inquiry.narrow_questions += 1
                return uncommitted(Path(self.top), inquiry.seconds(), paths)
            inquiry.statuses[self.top] = uncommitted(Path(self.top), inquiry.seconds())
        return inquiry.statuses[self.top]

    def ignored(self, paths: list[str]) -> list[str]:
        listed = os.fsencode("\0".join(paths))
        return self.ask("check-ignore", "-z", "--stdin", stdin=listed).split("\0")[:-1] if paths else []

    def has_own_history(self) -> bool:
        """Whether it holds commits or stashes that no remote has, other than this conversation's."""
        return self.has_unshared("--branches", "--glob=refs/stash*", "--not", "--remotes")

    def has_unshared(self, *revisions: str) -> bool:
        return self.any_is_anothers(self.ask("log", "--format=%ct", "--max-count=200", *revisions, "--").split())

    def any_is_anothers(self, times: list[str]) -> bool:
        """Whether any of these commits' times lies outside the conversation's calls. They are in whole seconds."""
        return any(not self.inquiry.own.was_working(int(at), slack=1) for at in times if at.isdecimal())

    def ask(self, *arguments: str, stdin: bytes = b"", folder: str = "") -> str:
        from ctxroute.repo.git import git  # late: `subprocess` is slow to import, and few commands get here

        output = git(Path(folder or self.top), *arguments, stdin=stdin, seconds=self.inquiry.seconds())
        return os.fsdecode(output or b"").rstrip("\n")
