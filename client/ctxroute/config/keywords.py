"""A project's .claude/keywords.json: words that mean a file, files to send always, and files that go together."""

import json
import os
import posixpath
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from ctxroute.repo.sources import Reader, decode
from ctxroute.storage import Stamp, stamp

FILE = ".claude/keywords.json"
MAX_PROBLEMS = 5

_KEYS = ("keywords", "pinned", "co_activation")


@dataclass(frozen=True)
class Keywords:
    words: dict[str, list[str]] = field(default_factory=dict)  # by path
    pinned: tuple[str, ...] = ()
    together: dict[str, list[str]] = field(default_factory=dict)
    problems: tuple[str, ...] = ()


def load_keywords(root: Path) -> Keywords:
    """What is right in the file is used, whatever else is wrong in it."""
    return _load(root, stamp(f"{root}/{FILE}"))


@lru_cache(maxsize=32)
def _load(root: Path, version: Stamp | None) -> Keywords:
    if version is None:
        return Keywords()
    checker = _Checker(root)
    data = checker.document(Reader(root).read_any(FILE))
    words = {path: checker.strings(value, f"keywords of {path}") for path, value in checker.table(data, "keywords")}
    pinned = checker.paths(data.get("pinned"), "pinned")
    together = {
        path: checker.paths(value, f"co_activation of {path}") for path, value in checker.table(data, "co_activation")
    }
    problems = tuple(f"{root}/{FILE}: {problem}" for problem in dict.fromkeys(checker.problems))
    return Keywords(words, tuple(pinned), together, problems[:MAX_PROBLEMS])


class _Checker:
    def __init__(self, root: Path) -> None:
        self.problems: list[str] = []
        self._root = root

    def document(self, content: bytes | None) -> dict[str, Any]:
        if content is None or b"\0" in content:
            self.problems.append("must be a regular UTF-8 file of at most 1 MB")
            return {}
        try:
            data = json.loads(decode(content).rstrip() or "{}", object_pairs_hook=self._without_repeats)
        except (ValueError, RecursionError) as error:
            self.problems.append(f"not valid JSON: {error}")
            return {}
        if not isinstance(data, dict):
            self.problems.append(f"must be an object with any of {', '.join(_KEYS)}")
            return {}
        # People explain their files in keys such as "_comment".
        unknown = [key for key in data if key not in _KEYS and not key.startswith(("_", "$", "//"))]
        self.problems += [f"{key[:40]!r} is not one of {', '.join(_KEYS)}" for key in unknown]
        return data

    def table(self, data: dict[str, Any], key: str) -> list[tuple[str, Any]]:
        table = data.get(key) or {}
        if not isinstance(table, dict):
            self.problems.append(f"{key} must be an object that maps each path to a list")
            return []
        return [(path, value) for given, value in table.items() for path in self.paths([given], key)]

    def strings(self, value: Any, where: str) -> list[str]:
        values = [value] if isinstance(value, str) else value or []
        if not isinstance(values, list) or not all(isinstance(each, str) for each in values):
            self.problems.append(f"{where} must be a list of strings")
            return []
        return [each.strip() for each in values if each.strip()]

    def paths(self, value: Any, where: str) -> list[str]:
        found = []
        for given in self.strings(value, where):
            path = posixpath.normpath(given.replace("\\", "/")).removeprefix(f"{self._root}/")
            # Notes that lie beside this file are commonly named from there.
            tried = [] if path.startswith(("/", "../")) or "\0" in path else [path, f".claude/{path}"]
            if existing := next((each for each in tried if os.path.isfile(self._root / each)), None):
                found.append(existing)
            else:
                self.problems.append(f"{given[:100]!r} in {where} is not a file of this project")
        return found

    def _without_repeats(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        for key, value in pairs:
            if key in merged:
                self.problems.append(f"{key[:100]!r} stands twice; only the last counts")
            merged[key] = value
        return merged
