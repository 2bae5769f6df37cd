"""Where a project's repository stands."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from ctxroute.privacy.brief import brief
from ctxroute.privacy.sensitive import is_sensitive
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
    root: Path, is_hidden: Callable[[str], bool], changed: Iterable[str] | None = None, *, if_unfinished: bool = False
) -> GitState | None:
    """None without git, or if it takes too long. `changed` saves asking git which paths are uncommitted."""
    try:
        changed = [path for _, path in uncommitted(root, SECONDS)] if changed is None else changed
    except TimeoutError:
        return None
    paths = tuple(path for path in changed if not (is_sensitive(path) or is_noise(path) or is_hidden(path)))
    if not os.path.lexists(root / ".git") or (if_unfinished and not paths):
        return None
    branch, commit = git(root, "symbolic-ref", "--short", "HEAD"), git(root, "log", "-1", "--format=%h %s")
    if branch is None and commit is None:
        return None
    return GitState(os.fsdecode(branch or b"").strip() or None, brief(os.fsdecode(commit or b""), 80), paths)
