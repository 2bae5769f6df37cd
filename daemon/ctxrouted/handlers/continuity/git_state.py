"""Where a project's repository stands."""

import os
from collections.abc import Iterable
from dataclasses import dataclass

from ctxroute.privacy.brief import brief
from ctxroute.privacy.visibility import Visibility
from ctxroute.repo.git import git, uncommitted
from ctxroute.repo.roles import is_noise
from ctxroute.text.wrapper import printable

SECONDS = 0.4


@dataclass(frozen=True)
class GitState:
    branch: str | None  # None for a detached head
    commit: str  # short hash and subject; empty before the first commit
    paths: tuple[str, ...]  # uncommitted

    def describe(self, max_paths: int) -> str:
        place = f"on {self.branch}" if self.branch else "detached"
        text = f"Git: {place}, " + (f"last commit {self.commit}" if self.commit else "no commits yet")
        more = f" and {len(self.paths) - max_paths} more" if len(self.paths) > max_paths else ""
        return printable(text) + (
            f"\nUncommitted: {printable(', '.join(self.paths[:max_paths]))}{more}" if self.paths else ""
        )


def git_state(
    visibility: Visibility, changed: Iterable[str] | None = None, *, if_unfinished: bool = False
) -> GitState | None:
    """None without git, or if it takes too long. `changed` saves asking git which paths are uncommitted."""
    root = visibility.root
    if not os.path.lexists(root / ".git"):
        return None
    try:
        changed = [path for _, path in uncommitted(root, SECONDS)] if changed is None else changed
        paths = tuple(path for path in changed if not (is_noise(path) or visibility.hides(path)))
        if if_unfinished and not paths:
            return None
        branch = git(root, "symbolic-ref", "--short", "HEAD", seconds=SECONDS)
        commit = git(root, "log", "-1", "--format=%h %s", seconds=SECONDS)
    except TimeoutError:
        return None
    if branch is None and commit is None:
        return None
    subject = brief(visibility.screened(os.fsdecode(commit or b"")), 80)
    return GitState(os.fsdecode(branch or b"").strip() or None, subject, paths)
