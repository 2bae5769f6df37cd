"""The folder of clones, which holds each repository as OWNER__NAME, bare or not."""

import logging
import re
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from ctxroute.errors import CtxrouteError
from ctxroute.repo.git import git

log = logging.getLogger(__name__)


def clone_path(clones: Path, repository: str) -> Path:
    """Return where the clone of OWNER/NAME is kept."""
    if not re.fullmatch(r"[\w.-]+/[\w.-]+", repository):
        raise CtxrouteError(f'"{repository}" is no repository; expected OWNER/NAME, in every task\'s "repo" too')
    return clones / repository.replace("/", "__")


def ensure_clone(clone: Path, url: str, commits: Iterable[str]) -> None:
    """Clone a repository unless it is there, and check that it has the commits. An existing clone is only read."""
    if not clone.exists():
        _clone(url, clone)
    for commit in sorted(set(commits)):
        if git(clone, "cat-file", "-e", f"{commit}^{{commit}}") is None:
            raise CtxrouteError(f"{clone} has no commit {commit}; fetch it from {url}")


def _clone(url: str, clone: Path) -> None:
    log.info("cloning %s", url)
    clone.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=clone.parent) as scratch:
        partial = Path(scratch, "clone")
        if subprocess.run(["git", "clone", "--quiet", "--bare", "--", url, partial]).returncode:
            raise CtxrouteError(f"cannot clone {url}; put a clone of it at {clone}")
        partial.rename(clone)
