"""Git commands that lose work."""

import glob
import os
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import pairwise

from ctxroute.guard.effects import Arguments, arguments_of
from ctxroute.guard.files import files_below
from ctxroute.guard.progress import Share
from ctxroute.guard.repository import Inquiry, Repository
from ctxroute.guard.rules import Violation
from ctxroute.guard.worth import is_clutter, is_precious
from ctxroute.text.programs import git_words
from ctxroute.text.shell import UNKNOWN, Command, absolute

MAX_BRANCHES = 20

_VALUED = "-e --exclude -o --push-option -m --message -b -B -s --source"


@dataclass(frozen=True)
class _Call:
    repository: Repository
    folder: str
    given: Arguments

    def changed(self, pathspecs: list[str], unstaged_only: bool = False) -> bool:
        """Whether tracked files that these cover have uncommitted changes."""
        patterns = [self._pattern(spec) for spec in pathspecs]
        return any(
            any(fnmatchcase(path, pattern) or f"{path}/".startswith(f"{pattern}/") for pattern in patterns)
            for status, path in self.repository.work_in(() if any(map(glob.has_magic, patterns)) else patterns)
            if status != "??" and not (unstaged_only and status[1] == " ")
        )

    def violation(self, rule: str, holds: object) -> Violation | None:
        return Violation.of(rule, self.folder) if holds else None

    def _pattern(self, spec: str) -> str:
        folder = self.repository.top if spec.startswith(":/") else self.folder
        return absolute(spec.removeprefix(":/").replace(UNKNOWN, "*"), folder)


def git_losses(command: Command, inquiry: Inquiry) -> Violation | None:
    """Call it for a script's git commands in order: what one puts away, the next cannot lose."""
    words = git_words(command)
    folder = command.cwd
    for option, value in pairwise(command.words[: len(command.words) - len(words)]):
        if option == "-C":
            folder = absolute(value, folder)
    folder = os.path.realpath(folder)
    verb = "".join(words[:1])
    if verb not in _VERBS or UNKNOWN in folder:
        return None
    repository = inquiry.repository(folder) or Repository(folder, inquiry)
    return _VERBS[verb](_Call(repository, folder, arguments_of(words[1:], _VALUED)))


def _add(call: _Call) -> None:
    given = call.given
    at_top = given.operands == ["."] and call.folder == call.repository.top
    if at_top or (given.has("-A --all -u --update") and not given.operands):
        call.repository.progress.staged = Share.TRACKED if given.has("-u --update") else Share.ALL


def _commit(call: _Call) -> None:
    progress = call.repository.progress
    if not call.given.operands:
        progress.committed = max(progress.staged, Share.TRACKED if call.given.has("-a --all") else Share.NONE)


def _merge(call: _Call) -> None:
    call.repository.progress.kept_branches.update(call.given.operands)


def _stash(call: _Call) -> Violation | None:
    given = call.given
    progress = call.repository.progress
    action, *rest = given.operands or ["push"]
    number = int("".join(filter(str.isdecimal, "".join(rest[:1])))[:6] or 0)
    if action == "save" or (action == "push" and not rest and not given.has("-k --keep-index -p --staged")):
        progress.stashed = Share.ALL if given.has("-u --include-untracked -a --all") else Share.TRACKED
    elif action in ("pop", "apply"):
        progress.stashed = Share.NONE
        progress.applied.add(number)
    elif action == "clear" or (action == "drop" and number not in progress.applied):
        is_fresh = bool(progress.stashed) and number == 0
        progress.stashed = Share.NONE
        times = call.repository.ask("log", "--walk-reflogs", "--format=%ct", "refs/stash", "--").split()
        dropped = times if action == "clear" else [] if is_fresh else times[number : number + 1]
        is_lost = call.repository.any_is_anothers(dropped) or (is_fresh and call.changed([":/"]))
        return call.violation("drop-stash", is_lost)
    return None


def _reset(call: _Call) -> Violation | None:
    return call.violation("hard-reset", call.given.has("--hard") and call.changed([":/"]))


def _checkout(call: _Call) -> Violation | None:
    given = call.given
    words = [word.replace(UNKNOWN, "*") for word in given.operands] if given.has("--") else given.operands
    paths = [word for word in words if word == ":/" or "*" in word or os.path.lexists(absolute(word, call.folder))]
    if given.has("-p --patch --ours --theirs -b -B") or not paths:
        return _switch(call)
    return call.violation("discard-changes", call.changed(paths, unstaged_only=paths == words))


def _switch(call: _Call) -> Violation | None:
    return call.violation("discard-changes", call.given.has("-f --force --discard-changes") and call.changed([":/"]))


def _restore(call: _Call) -> Violation | None:
    given = call.given
    is_staged = given.has("-S --staged")
    if given.has("-p --patch --ours --theirs") or (is_staged and not given.has("-W --worktree")):
        return None
    return call.violation("discard-changes", call.changed(given.operands, not (is_staged or given.has("-s --source"))))


def _remove(call: _Call) -> Violation | None:
    is_forced = call.given.has("-f --force") and not call.given.has("--cached -n --dry-run")
    return call.violation("discard-changes", is_forced and call.changed(call.given.operands))


def _clean(call: _Call) -> Violation | None:
    given = call.given
    if given.has("-n --dry-run -i --interactive") or not given.has("-f --force"):
        return None
    options = [name for name in ("-d", "-x", "-X") if given.has(name)]
    options += [f"--exclude={each}" for each in given.values("-e --exclude")]
    paths = [path.replace(UNKNOWN, "*") for path in given.operands]
    trial = ("-c", "core.quotePath=false", "clean", "--dry-run", *options, "--", *paths)
    names = [row.removeprefix("Would remove ") for row in call.repository.ask(*trial, folder=call.folder).splitlines()]
    top = call.repository.top
    paths = [absolute(name.strip('"'), call.folder) for name in names]
    doomed = [path for path in paths if not is_clutter(path.removeprefix(top))]
    is_lost = given.has("-x -X") and any(map(is_precious, files_below(doomed, top)))
    untracked = (path for status, path in call.repository.work_in(doomed) if status == "??") if doomed else ()
    return call.violation("git-clean", is_lost or (not given.has("-X") and any(untracked)))


def _branch(call: _Call) -> Violation | None:
    given = call.given
    repository = call.repository
    if not (given.has("-D") or (given.has("-d --delete") and given.has("-f --force"))) or given.has("-r --remotes"):
        repository.progress.has_listed_branches = not (given.operands or given.has("--merged -v"))
        return None
    names = [name for name in given.operands if UNKNOWN not in name and name not in repository.progress.kept_branches]
    if UNKNOWN in given.operands and repository.progress.has_listed_branches:
        rows = repository.ask("for-each-ref", "--format=%(HEAD)%(refname:short)", "refs/heads").split("\n")
        names = [row.strip() for row in rows if row[:1] == " " and row.strip() not in ("main", "master")][:MAX_BRANCHES]
    others = ["--not", "--remotes", "--tags", *(f"--exclude={name}" for name in names), "--branches"]
    for name in names:
        # One whose upstream has gone was pushed, and merged by squashing as a rule.
        is_merged = repository.ask("for-each-ref", "--format=%(upstream:track)", f"refs/heads/{name}") == "[gone]"
        if not is_merged and repository.has_unshared(f"refs/heads/{name}", *others):
            return Violation.of("delete-branch", name)
    return None


def _worktree(call: _Call) -> Violation | None:
    action, *names = call.given.operands or [""]
    tops = (os.path.realpath(absolute(name, call.folder)) for name in names)
    doomed = (
        top for top in tops if action == "remove" and call.given.has("-f --force") and os.path.isfile(f"{top}/.git")
    )
    lost = next((top for top in doomed if Repository(top, call.repository.inquiry).work_in()), None)
    return Violation.of("delete-work", lost) if lost else None


def _expire(call: _Call) -> Violation | None:
    times = call.given.values("--expire --expire-unreachable")
    return call.violation("expire-reflog", call.given.operands[:1] == ["expire"] and {"now", "all"} & set(times))


def _push(call: _Call) -> Violation | None:
    given = call.given
    ask = call.repository.ask
    forced = given.has("-f --force --force-with-lease -d --delete --mirror")
    remote, *specs = given.operands or ["origin"]
    call.repository.progress.kept_branches.update(() if given.has("-d --delete -n --dry-run") else specs)
    specs = [spec for spec in specs or ["HEAD"] if forced or spec.startswith(("+", ":"))]
    if not specs or given.has("-n --dry-run") or (given.has("--tags") and len(given.operands) < 2):
        return None
    head = ask("symbolic-ref", "--short", f"refs/remotes/{remote}/HEAD").removeprefix(f"{remote}/")
    defaults = [head] if head else ["main", "master"]
    targets = [spec.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/") for spec in specs]
    if given.has("--all --mirror"):
        targets = defaults
    elif "HEAD" in targets:
        targets.append(ask("symbolic-ref", "--short", "HEAD"))
    return next((Violation.of("force-push", target) for target in targets if target in defaults), None)


_VERBS: dict[str, Callable[[_Call], Violation | None]] = {
    "add": _add,
    "branch": _branch,
    "checkout": _checkout,
    "clean": _clean,
    "commit": _commit,
    "merge": _merge,
    "push": _push,
    "reflog": _expire,
    "reset": _reset,
    "restore": _restore,
    "rm": _remove,
    "stash": _stash,
    "switch": _switch,
    "worktree": _worktree,
}
