"""What the recent commits say about each file: how often it changes, with which others, and under which subjects."""

import os
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ctxroute.errors import CtxrouteError
from ctxroute.repo.git import AS_GIVEN, git
from ctxroute.text.terms import terms_in
from ctxrouted.arrays import Floats, Ints, labels, ranges, sums
from ctxrouted.index.graph import Edges
from ctxrouted.index.keys import Field, keys_of
from ctxrouted.index.postings import Postings

MAX_COMMITS = 4000
MAX_COMMIT_FILES = 30  # a larger commit is a reformat, a move or an import
HALF_LIFE_COMMITS = 15  # not days, so that a project's pace and its pauses do not matter

ACTIVITY = np.dtype([("commits", "f4"), ("lately", "f4"), ("subject_terms", "f4")])


@dataclass(frozen=True, slots=True)
class Commit:
    terms: Ints  # hashes of the subject's
    paths: list[str]


@dataclass(frozen=True, eq=False)
class History:
    """Commits are numbered from the newest."""

    size: int = 0
    by_commit: Postings = field(default_factory=Postings)  # subject terms, with a commit in place of a slot
    by_file: Postings = field(default_factory=Postings)  # the terms of all the subjects that each file changed under
    commits_of: Edges = field(default_factory=Edges)
    files_of: Edges = field(default_factory=Edges)
    activity: np.ndarray = field(default_factory=lambda: np.zeros(0, ACTIVITY))  # by slot

    def changed_with(self, mass: Floats, floor: float) -> Floats:
        """Where the mass on files lands after a step to their commits and one back to files."""
        return self.files_of.step(self.commits_of.step(mass, floor, self.size), size=len(mass))


class Historian:
    """Reads each commit once."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._head: bytes | None = None
        self._commits: dict[bytes, Commit] = {}

    def catch_up(self) -> bool:
        """True if the history has changed."""
        if not os.path.lexists(self._root / ".git"):
            return False
        head = git(self._root, "rev-parse", "HEAD")
        if head is None and git(self._root, *AS_GIVEN, "rev-parse") != git(self._root, "rev-parse"):
            remedy = f"git config --global --add safe.directory {shlex.quote(str(self._root))}"
            raise CtxrouteError(f"git refuses a repository of another user; if you trust it, run `{remedy}`")
        if head == self._head:
            return False
        wanted = (git(self._root, "rev-list", "--no-merges", f"--max-count={MAX_COMMITS}", "HEAD", "--") or b"").split()
        known = self._commits | _read(self._root, [name for name in wanted if name not in self._commits])
        self._head, self._commits = head, {name: known[name] for name in wanted if name in known}
        return True

    def history(self, slots: Mapping[str, int]) -> History:
        commits = list(self._commits.values())
        touched = [[slots[path] for path in commit.paths if path in slots] for commit in commits]
        slot = np.array([slot for each in touched for slot in each], np.int64)
        if not len(slot):
            return History()
        commit = labels(np.array([len(each) for each in touched]))
        terms = np.concatenate([each.terms for each in commits])
        term_counts = np.array([len(each.terms) for each in commits])
        terms_of_change = terms[ranges((term_counts.cumsum() - term_counts)[commit], term_counts[commit])]
        size, ones = max(len(slots), len(commits)), np.ones(len(slot))
        return History(
            len(commits),
            Postings.counting(terms, labels(term_counts)),
            Postings.counting(terms_of_change, slot.repeat(term_counts[commit])),
            Edges.build(slot, commit, ones, size),
            Edges.build(commit, slot, ones, size),
            _activity(slot, commit, term_counts[commit], len(slots)),
        )


def _read(root: Path, names: list[bytes]) -> dict[bytes, Commit]:
    options = ("--no-walk=unsorted", "--stdin", "--name-only", "--no-renames", "-z", "--format=%x01%H %s")
    log = git(root, "log", *options, stdin=b"\n".join(names)) if names else None
    commits = {}
    for record in (log or b"").split(b"\x01")[1:]:
        heading, *paths = os.fsdecode(record).replace("\0\n", "\0").rstrip("\0").split("\0")
        name, _, subject = heading.partition(" ")
        terms = keys_of(Field.TEXT, set(terms_in(subject[:300])))
        commits[os.fsencode(name)] = Commit(terms, paths if len(paths) <= MAX_COMMIT_FILES else [])
    return commits


def _activity(slot: Ints, age: Ints, subject_terms: Ints, size: int) -> np.ndarray:
    activity = np.zeros(size, ACTIVITY)
    activity["commits"] = sums(slot, None, size)
    activity["subject_terms"] = sums(slot, subject_terms, size)
    activity["lately"] = sums(slot, 0.5 ** (age / HALF_LIFE_COMMITS), size)
    return activity
