"""Matching paths against gitignore patterns that may come from an untrusted repository.

pathspec translates each name's wildcards. Its own matcher is not used: it backtracks exponentially on `*a*a*a*b`,
and it lets a negation re-include a file under an excluded folder.
"""

import re
import warnings
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

# PATH_MAX on Linux. Nothing longer names a file.
MAX_PATTERN = 4096
MAX_REMEMBERED_FOLDERS = 100_000

_STAR = "[^/]*"
_FOLDERS = "(?:[^/]*+/)*"
_POSIX_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": " \t",
    "digit": "0-9",
    "lower": "a-z",
    "space": " \t\r\n",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}


class _Rule(NamedTuple):
    excludes: bool
    anchored: bool
    regex: str


class _Run(NamedTuple):
    """Neighbouring rules with the same verdict, whose order therefore does not matter."""

    excludes: bool
    names: re.Pattern[str] | None
    paths: re.Pattern[str] | None


class Patterns:
    """The lines of one gitignore file. Malformed lines are skipped."""

    def __init__(self, lines: Iterable[str], *, ignore_case: bool = False) -> None:
        rules = [rule for line in lines if (rule := _parse(line))]
        flags = re.IGNORECASE if ignore_case else re.NOFLAG
        self._runs = [_run(key, list(run), flags) for key, run in groupby(reversed(rules), lambda rule: rule.excludes)]
        self._folders: dict[str, bool] = {}

    def __bool__(self) -> bool:
        return any(run.excludes for run in self._runs)

    def matches(self, relative_path: str) -> bool:
        """Whether the path is excluded. It is a file's unless it ends in a slash."""
        if not self._runs:
            return False
        folder, _, name = relative_path.rpartition("/")
        if folder and self._excludes_folder(folder):
            return True
        return bool(name) and bool(self.verdict(relative_path))

    def _excludes_folder(self, folder: str) -> bool:
        verdict = self._folders.get(folder)
        if verdict is not None:
            return verdict
        if len(self._folders) > MAX_REMEMBERED_FOLDERS:
            self._folders.clear()
        path = ""
        for name in folder.split("/"):
            path = f"{path}/{name}" if path else name
            verdict = self._folders.get(path)
            if verdict is None:
                verdict = self._folders[path] = bool(self.verdict(f"{path}/"))
            if verdict:
                break
        self._folders[folder] = bool(verdict)
        return bool(verdict)

    def verdict(self, path: str) -> bool | None:
        """What the last rule that matches this very file or folder says of it: True to exclude it."""
        kind = "d" if path.endswith("/") else "f"
        path = path.removesuffix("/")
        name = f"{kind}{path.rpartition('/')[2]}/"
        path = f"{kind}{path}/"
        for excludes, names, paths in self._runs:
            if (names and names.fullmatch(name)) or (paths and paths.fullmatch(path)):
                return excludes
        return None


def escape(path: str) -> str:
    """A pattern that matches just this text."""
    return re.sub(r"[\\*?\[!# ]", r"\\\g<0>", path)


def _run(excludes: bool, rules: list[_Rule], flags: re.RegexFlag) -> _Run:
    def either(anchored: bool) -> re.Pattern[str] | None:
        sources = dict.fromkeys(rule.regex for rule in rules if rule.anchored == anchored)
        return _compile("|".join(sources), flags) if sources else None

    return _Run(excludes, either(False), either(True))


def _compile(source: str, flags: re.RegexFlag = re.NOFLAG) -> re.Pattern[str]:
    # `[[` and `&&` are plain characters in a glob's brackets, and `re` warns that one day they may not be.
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        return re.compile(source, flags)


def _parse(line: str) -> _Rule | None:
    """A rule's regex reads `d` for a folder or `f` for a file, then each name with a slash after it."""
    line = _trim(line)
    if line.startswith("#") or len(line) > MAX_PATTERN or "\0" in line:
        return None
    glob = line.removeprefix("!").removesuffix("/")
    names = glob.removeprefix("/").split("/")
    if not all(names):
        return None
    if len(names) == 2 and glob.startswith("**/"):
        glob = names[1]
        names = [glob]
    try:
        regex = _path_regex(names)
    except (ValueError, re.error):
        return None
    return _Rule(not line.startswith("!"), "/" in glob, ("d" if line.endswith("/") else ".") + regex)


def _trim(line: str) -> str:
    line = line.removeprefix("\ufeff").rstrip("\r\n")
    trimmed = line.rstrip(" ")
    backslashes = len(trimmed) - len(trimmed.rstrip("\\"))
    return line[: len(trimmed) + backslashes % 2]


def _path_regex(names: list[str]) -> str:
    pieces = [""]
    for name in names:
        if len(name) > 1 and not name.strip("*"):
            pieces.append("")
        else:
            pieces[-1] += _name_regex(name) + "/"
    # A final `**` matches what is inside a folder, and not the folder.
    pieces[-1] = pieces[-1] or _STAR + "/"
    return _join(pieces, _FOLDERS)


def _name_regex(glob: str) -> str:
    if not any(special in glob for special in "*?[\\"):
        return re.escape(glob)
    # Imported late because it is slow to load, and most projects have no wildcard to translate.
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    for name, members in _POSIX_CLASSES.items():
        glob = glob.replace(f"[:{name}:]", members)
    # The two NULs mark off the name from the anchors that pathspec puts around it.
    source, _ = GitIgnoreSpecPattern.pattern_to_regex(f"/\0{glob}\0")
    if source is None or (len(glob) - len(glob.rstrip("\\"))) % 2:
        raise ValueError(glob)
    regex = _join(source.split("\0")[1].split(_STAR), _STAR)
    if "[" in glob:
        regex = re.sub(r"\\.|(\[\^?\]?[^\]]*\])", lambda found: f"(?:(?!/){found[1]})" if found[1] else found[0], regex)
        _compile(regex)
    return regex


def _join(pieces: list[str], gap: str) -> str:
    """The pieces in order, with `gap` between them.

    The earliest place for a middle piece is never worse than a later one, so it is final and nothing backtracks.
    """
    if len(pieces) == 1:
        return pieces[0]
    return pieces[0] + "".join(f"(?>{gap}?{piece})" for piece in pieces[1:-1] if piece) + gap + pieces[-1]
