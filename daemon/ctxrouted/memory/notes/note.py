"""A stored note: how it reads, and which files it names."""

import posixpath
import re
import time
from collections.abc import Callable
from typing import NamedTuple

from ctxroute.text.wrapper import printable
from ctxrouted.memory.notes.commands import words_of

FILES_NAMED = 4

_PATH = re.compile(r"[\w@+./\\-]+")
_BRACKETED_PATH = re.compile(r"[\w@+./\[\]-]+")  # app/[id]/page.tsx
_QUOTED = re.compile(r"[\"'`]([^\"'`\n]{1,200}\.\w{1,8})[\"'`]")
_FOLDER = re.compile(r"(?:\bcd|-C) ['\"]?([^\s'\";&]+)")


class Note(NamedTuple):
    id: str
    at: float
    session: str
    failed: bool
    command: str
    extract: str
    summary: str | None
    fixed_by: str | None
    paths: str

    @property
    def text(self) -> str:
        date = time.strftime("%Y-%m-%d", time.localtime(self.at))
        result = (self.summary or self.extract).rstrip(".")
        return f"On {date}, `{self.command}` {'failed' if self.failed else 'ran'}: {result}.{self._ending()}"

    def is_shown(self, is_hidden: Callable[[str], bool]) -> bool:
        return not any(is_hidden(path) for path in f"{self.paths}\n{self.fixed_by or ''}".split("\n") if path)

    def _ending(self) -> str:
        if not self.fixed_by:
            return "" if self.fixed_by is None else " It passed later."
        files = self.fixed_by.split("\n")
        more = f" and {len(files) - FILES_NAMED} more" if len(files) > FILES_NAMED else ""
        return f" It passed after edits to {', '.join(map(printable, files[:FILES_NAMED]))}{more}."


COLUMNS = ", ".join(Note._fields)


def paths_named(command: str, text: str) -> str:
    """Every project-relative path that they may mean, a line each. One too many does no harm."""
    words = [word for pattern in (_PATH, _BRACKETED_PATH, _QUOTED) for word in pattern.findall(f"{command}\n{text}")]
    names = {name for word in words if re.search(r"[./\\]", name := word.rstrip("."))}
    names |= {f"{word}{ending}" for word in words_of(command[:200]) for ending in ("", "/*")}  # it may be a folder
    folders = ["", *_FOLDER.findall(command)[:3]]
    paths = set()
    for name in names:
        for folder in folders:
            parts = posixpath.normpath(posixpath.join(folder, name.replace("\\", "/"))).split("/")
            # A path from a container, or from a subfolder, may end in one of the project's.
            starts = range(1, len(parts)) if parts[0] in ("", "..") else [0]
            paths |= {"/".join(parts[start:]) for start in starts if parts[start] not in ("", ".", "..")}
    return "\n".join(sorted(paths))
