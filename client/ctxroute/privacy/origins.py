"""The paths that a text may have come from, so that it can be withheld once one of them is hidden.

An origin counts from the project's root. With a slash before it, it is known to be a real path. Without, it is a word
that may be one. With two slashes, it is an absolute path outside the project. `folder/*` stands for all in a folder.
"""

import glob
import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from ctxroute.repo.file_types import Content, file_type
from ctxroute.repo.roles import OUTPUT_FOLDERS, is_noise

MAX_WORDS = 5000
MAX_PATH_CHARS = 400
MAX_FOLDERS = 6
MAX_EXPANSIONS = 20

_WORDS = (
    re.compile(r"[\w@+./\\-]+"),
    re.compile(r"[^\s'\"`:,;=<>|&]+"),  # app/(shop)/[id]/page.tsx
    re.compile(r"[\"'`]([^\"'`\n]{1,200}\.\w{1,8})[\"'`]"),
    re.compile(r"^\W{0,4}([^\t\n:]{1,200}\.\w{1,8})(?=:\d| \()", re.MULTILINE),  # with spaces, before a line number
)
_LIKE_A_PATH = re.compile(r"[./\\]\w")
_FILE_IN_FOLDER = re.compile(r"[^/]+/.*\.[A-Za-z]\w{0,7}")
# People and tools speak of this file all day. Only with a line number does the text around it come from it.
_ENV_IN_PASSING = re.compile(r"(?<![\w/])\.env(?>(?:\.\w+)*)(?!\w|\W{1,3}(?:line )?\d)")
_MADE_BY_TOOLS = re.compile(
    r"(?:^|/)(?:(?:bin|obj|out|env|tmp|logs?|coverage|htmlcov|test-results|\.cache)/|(?:\.?coverage|junit|lcov)[^/]*$)"
)


def words_like_paths(text: str) -> list[str]:
    text = _ENV_IN_PASSING.sub("", text)
    found = dict.fromkeys(word.rstrip(".") for pattern in _WORDS for word in pattern.findall(text))
    return list(islice((word for word in found if _LIKE_A_PATH.search(word)), MAX_WORDS))


def paths_named(text: str, root: Path, folders: Iterable[str] = ()) -> set[str]:
    """The origins that the text's words may mean, from the root or from one of these absolute folders."""
    return paths_meant(words_like_paths(text), root, folders)


def paths_meant(
    words: Iterable[str], root: Path, folders: Iterable[str] = (), *, as_arguments: bool = False
) -> set[str]:
    """The origins for words that are each taken as a path.

    A command's arguments may also be patterns, modules, or files outside the project.
    """
    bases = list(dict.fromkeys([str(root), *folders]))[:MAX_FOLDERS]
    origins = set()
    for word in words:
        written = word.encode(errors="replace").decode().replace("\\", "/")
        written = written.removeprefix("file://").removeprefix(f"{root}/")
        if written == str(root) or "\0" in written or "\n" in written or not 0 < len(written) <= MAX_PATH_CHARS:
            continue
        full = {posixpath.normpath(posixpath.join(base, written)) for base in bases}
        inside = {path.removeprefix(f"{root}/") for path in full if path.startswith(f"{root}/")}
        tried = [*inside, *_endings(written), *(_as_argument(written, inside, root) if as_arguments else ())]
        if existing := {origin for path in tried if (origin := _on_disk(f"{root}/{path}"))}:
            origins |= {origin.removeprefix(str(root)) for origin in existing}
        else:
            origins |= {f"/{path}" if path == written and _FILE_IN_FOLDER.fullmatch(path) else path for path in inside}
        outside = (path for path in full if as_arguments and not f"{path}/".startswith(f"{root}/"))
        origins |= {f"/{origin}" for path in outside if (origin := _on_disk(path))}
    return origins


def known(paths: Iterable[str]) -> set[str]:
    """The origins for paths that are known to be files."""
    return {f"/{path}" for path in paths if path}


def is_real(origin: str, root: Path) -> bool:
    """Whether the origin is more than a guess. It may have been cut short, so it is enough that its folder exists."""
    return origin.startswith("/") or os.path.lexists(f"{root}/{posixpath.dirname(origin) or origin}")


def is_written_like_a_file(origin: str) -> bool:
    """Whether a guess is a path by its looks, unlike `process.env`, `event.key` and `console.log`."""
    return "/" in origin or file_type(origin).content in (Content.CODE, Content.PROSE)


def is_made_by_tools(path: str) -> bool:
    """Whether it is installed or built. Git ignores such files as clutter, and nearly every test run names one."""
    return is_noise(path) or not OUTPUT_FOLDERS.isdisjoint(path.split("/")[:-1]) or bool(_MADE_BY_TOOLS.search(path))


def _endings(word: str) -> Iterator[str]:
    """A path from a container may end in one of the project's."""
    if word.startswith(("/", "../")):
        parts = [part for part in word.split("/") if part not in ("", ".", "..")]
        yield from ("/".join(parts[start:]) for start in range(len(parts)) if "." in parts[-1])


def _as_argument(word: str, paths: set[str], root: Path) -> Iterator[str]:
    if word.replace(".", "_").isidentifier():  # a module
        yield from (word.replace(".", "/") + ".py", word.replace(".", "/"))
    for path in paths:
        if 0 < path.count("*") + path.count("?") <= 3:
            yield from islice(glob.iglob(path, root_dir=root), MAX_EXPANSIONS)


def _on_disk(path: str) -> str | None:
    if not os.access(path, os.F_OK, follow_symlinks=False):
        return None
    return f"{path.rstrip('/')}/*" if os.path.isdir(path) else path
