"""Git commands that lose work. Only these make the guard run git."""

import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from ctxroute.guard.effects import Arguments, arguments_of
from ctxroute.guard.rules import Violation
from ctxroute.text.programs import git_words
from ctxroute.text.shell import UNKNOWN, Command, absolute

MAX_SECONDS = 0.4  # for all the questions to git about one script


def losses(commands: list[Command]) -> Iterator[Violation]:
    deadline, stashed = time.monotonic() + MAX_SECONDS, set()
    for command in commands:
        folder, verb, given = _split(command)
        repository = _Repository(Path(folder), deadline)
        try:
            if verb == "stash" and given.operands[:1] in ([], ["push"], ["save"]):
                stashed.add(folder)
            elif verb == "reset" and given.has("--hard") and folder not in stashed and repository.has_changes():
                yield Violation.of("hard-reset", os.path.realpath(folder))
            elif verb == "clean" and repository.would_clean(given):
                yield Violation.of("git-clean", os.path.realpath(folder))
            elif verb == "push" and (branch := repository.overwritten_default(given)):
                yield Violation.of("force-push", branch)
        except TimeoutError:
            yield Violation.of("unchecked")


def _split(command: Command) -> tuple[str, str, Arguments]:
    """The folder that a git command works in, its verb, and its arguments."""
    words = git_words(command)
    folder = command.cwd
    for option, value in pairwise(command.words[: len(command.words) - len(words)]):
        if option == "-C":
            folder = absolute(value, folder)
    return folder, "".join(words[:1]), arguments_of(words[1:], "-e --exclude -o --push-option -m")


@dataclass(frozen=True)
class _Repository:
    folder: Path
    deadline: float

    def has_changes(self) -> bool:
        from ctxroute.repo.git import uncommitted

        top = self._ask("rev-parse", "--show-toplevel")
        return bool(top) and any(status != "??" for status, _ in uncommitted(Path(top), self._seconds()))

    def would_clean(self, given: Arguments) -> bool:
        """Ignored files do not count as work, so `-x` is left out of the trial."""
        if given.has("-n --dry-run -X -i --interactive") or not given.has("-f --force"):
            return False
        options = ["-d"] * given.has("-d") + [f"--exclude={each}" for each in given.values("-e --exclude")]
        paths = [path.replace(UNKNOWN, "*") for path in given.operands]
        return bool(self._ask("clean", "--dry-run", *options, "--", *paths))

    def overwritten_default(self, given: Arguments) -> str | None:
        forced = given.has("-f --force --force-with-lease -d --delete --mirror")
        remote, *specs = given.operands or ["origin"]
        specs = [spec for spec in specs or ["HEAD"] if forced or spec.startswith(("+", ":"))]
        if not specs or given.has("-n --dry-run") or (given.has("--tags") and len(given.operands) < 2):
            return None
        head = self._ask("symbolic-ref", "--short", f"refs/remotes/{remote}/HEAD").removeprefix(f"{remote}/")
        defaults = [head] if head else ["main", "master"]
        if given.has("--all --mirror"):
            return defaults[0]
        targets = [spec.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/") for spec in specs]
        if "HEAD" in targets:
            targets.append(self._ask("symbolic-ref", "--short", "HEAD"))
        return next((target for target in targets if target in defaults), None)

    def _ask(self, *arguments: str) -> str:
        from ctxroute.repo.git import git  # late: `subprocess` is slow to import, and few commands get here

        return os.fsdecode(git(self.folder, *arguments, seconds=self._seconds()) or b"").rstrip("\n")

    def _seconds(self) -> float:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left
