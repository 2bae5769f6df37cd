"""Tasks: a prompt, the tree that it was written against, and the lines that the real change touched."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from ctxroute.errors import CtxrouteError
from ctxroute.repo.git import git
from ctxroute.repo.roles import Role, is_noise, role_of
from ctxroute.repo.sources import decode

MAX_GOLD_FILES = 3
MAX_CHANGED_FILES = 12
BATCH_COMMITS = 100

_CHORE = re.compile(
    r"^\W*(chore|ci|build|style|release|bump|merge|revert|wip|prepare|v?\d+\.\d+)\b|\b(typos?|changelog|deps|lint)\b",
    re.IGNORECASE,
)
_TICKET = re.compile(r"\(?#\d+\)?")
_HUNK = re.compile(rb"^@@ -(\d+)(?:,(\d+))? ", re.MULTILINE)
_OLD_PATH = re.compile(rb"^--- a/(.+?)\t?$", re.MULTILINE)


@dataclass(frozen=True)
class Task:
    commit: str
    prompt: str
    gold: dict[str, list[int]]  # the changed lines of each file; an insertion counts as the line before it
    id: str = ""
    repo: str = ""
    kind: str = ""


def read_tasks(path: Path) -> list[Task]:
    tasks = []
    for number, line in enumerate(decode(path.read_bytes()).split("\n"), 1):
        try:
            tasks += [msgspec.json.decode(line, type=Task)] if line.strip() else []
        except msgspec.DecodeError as error:
            expected = "one JSON object a line, in UTF-8, with commit, prompt and gold"
            raise CtxrouteError(f"{path}, line {number}: {error}; expected {expected}") from error
    return tasks


def mine_tasks(root: Path, start: str = "HEAD", message: str = "%s") -> Iterator[Task]:
    """From the newest commit back: its subject as the prompt, its parent as the tree. Chores are passed over."""
    names = (git(root, "rev-list", "--no-merges", "--min-parents=1", start, "--") or b"").split()
    for first in range(0, len(names), BATCH_COMMITS):
        options = (
            "--no-walk=unsorted",
            "--stdin",
            "--name-only",
            "--no-renames",
            "-z",
            f"--format=%x01%H %P {message}",
        )
        log = git(root, "log", *options, stdin=b"\n".join(names[first : first + BATCH_COMMITS])) or b""
        for record in log.split(b"\x01")[1:]:
            heading, *paths = record.replace(b"\0\n", b"\0").rstrip(b"\0").split(b"\0")
            name, parent, text = (*decode(heading).split(" ", 2), "", "")[:3]
            subject = text.partition("\n")[0]
            if len(subject.split()) < 3 or _CHORE.search(subject) or len(paths) > MAX_CHANGED_FILES:
                continue
            if gold := _changed_lines(root, name, _main_files([os.fsdecode(path) for path in paths])):
                yield Task(parent, _TICKET.sub("", text).strip(), gold, name[:10])


def _main_files(paths: list[str]) -> list[str]:
    """The source files, or the tests or docs if only those changed."""
    for role in (Role.SOURCE, Role.TEST, Role.DOC):
        if chosen := [path for path in paths if role_of(path) == role and not is_noise(path)]:
            return chosen if len(chosen) <= MAX_GOLD_FILES else []
    return []


def _changed_lines(root: Path, commit: str, paths: list[str]) -> dict[str, list[int]]:
    options = ("-p", "-U0", "--no-ext-diff", "--no-textconv", "--diff-filter=M")
    command = ("-c", "core.quotePath=false", "--literal-pathspecs", "diff-tree", *options, commit, "--", *paths)
    gold = {}
    for patch in ((git(root, *command) if paths else None) or b"").split(b"\ndiff --git ")[1:]:
        if path := _OLD_PATH.search(patch):
            hunks = [(max(int(start), 1), max(int(count or 1), 1)) for start, count in _HUNK.findall(patch)]
            gold[os.fsdecode(path[1])] = [line for start, count in hunks for line in range(start, start + count)]
    return gold
