"""A scratch copy of a repository that steps from commit to commit, indexed as the daemon would index it."""

import os
import shutil
from pathlib import Path

from ctxroute.agents.events import Place
from ctxroute.errors import CtxrouteError
from ctxroute.privacy.visibility import Visibility
from ctxroute.repo.git import git
from ctxroute.repo.ignore_files import OWN_FILE
from ctxrouted.index.builder import Builder
from ctxrouted.index.loader import Loader
from ctxrouted.index.model import Model
from ctxrouted.index.snapshot import Snapshot

_RECORDINGS = ".entire/\nmisc/transcripts/\n.dirigent/logs/\n.chat-history\n"
_NO_PROGRAMS = ("-c", f"core.hooksPath={os.devnull}")


def trial_visibility(root: Path) -> Visibility:
    """The rules of a scratch copy: its own, with none of the user's settings or switches."""
    return Visibility(root, Place.nowhere(root), heeds_switch=False)


def hide_recordings(root: Path, other_rules: str = "") -> None:
    """Some repositories commit their conversations, which would give the answers away in a scratch copy."""
    (root / ".git/info/exclude").write_text(f"{OWN_FILE}\n")
    (root / OWN_FILE).write_text(_RECORDINGS + other_rules)


class Checkout:
    """The copy borrows the repository's objects and has no branch, so nothing after its commit is visible."""

    def __init__(self, repository: Path, scratch: Path) -> None:
        found = git(repository, "rev-parse", "--git-common-dir")
        if found is None or git(scratch, "init", "--quiet", "--template=") is None:
            raise CtxrouteError(f"{repository} is not a git repository")
        original = (repository / os.fsdecode(found).removesuffix("\n")).resolve()
        (scratch / ".git/objects/info/alternates").write_bytes(os.fsencode(original / "objects"))
        if (original / "shallow").exists():
            shutil.copy(original / "shallow", scratch / ".git")
        (scratch / ".git/info").mkdir(exist_ok=True)
        (scratch / ".git/info/attributes").write_text("* -filter\n")  # a filter may fetch from the network
        self.root = scratch.resolve()
        self._commit = ""

    def go_to(self, commit: str) -> bool:
        """False if it was there already."""
        if commit == self._commit:
            return False
        if git(self.root, *_NO_PROGRAMS, "update-ref", "--no-deref", "--", "HEAD", commit) is None:
            raise CtxrouteError(f"this repository has no commit {commit}")
        if git(self.root, *_NO_PROGRAMS, "read-tree", "--reset", "-u", "HEAD") is None:
            # A partial clone lacks some files. Git has written the others, but not recorded that it did.
            git(self.root, *_NO_PROGRAMS, "read-tree", "--reset", "HEAD")
            git(self.root, *_NO_PROGRAMS, "update-index", "-q", "--refresh")
        self._commit = commit
        return True


class Replay:
    def __init__(self, repository: Path, scratch: Path, loader: Loader, model: Model | None) -> None:
        self._checkout = Checkout(repository, scratch)
        self.root = self._checkout.root
        self._builder = Builder(self.root, loader)
        self._model = model

    def visit(self, commit: str) -> Snapshot:
        if self._checkout.go_to(commit):
            self._builder.match(trial_visibility(self.root).candidates())
            self._builder.link()
            self._builder.read_history()
            if self._model:
                self._builder.embed(self._model)
        return self._builder.snapshot
