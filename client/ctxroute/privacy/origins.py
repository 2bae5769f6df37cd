"""The paths that a text may have come from, so that it can be withheld once one of them is hidden.

An origin counts from the project's root. With a slash before it, it is known to be a real path. Without, it is a word
that may be one. With two slashes, it is an absolute path outside the project. `folder/*` stands for all in a folder.
"""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

MAX_WORDS = 5000
MAX_PATH_CHARS = 400
MAX_FOLDERS = 6

_WORDS = (
    re.compile(r"[\w@+./\\-]+"),
    re.compile(r"[^\s'\"`:,;=<>|&]+"),  # app/(shop)/[id]/page.tsx
    re.compile(r"[\"'`]([^\"'`\n]{1,200}\.\w{1,8})[\"'`]"),
    re.compile(r"^\W{0,4}([^\t\n:]{1,200}\.\w{1,8})(?=:\d| \()", re.MULTILINE),  # with spaces, before a line number
)
_LIKE_A_PATH = re.compile(r"[./\\]\w")
_FILE_IN_FOLDER = re.compile(r"[^/]+/.*\.[A-Za-z]\w{0,7}")


def paths_named(text: str, root: Path, folders: Iterable[str] = ()) -> set[str]:
    """The origins that the text's words may mean, from the root or from one of these absolute folders."""
    found = dict.fromkeys(word.rstrip(".") for pattern in _WORDS for word in pattern.findall(text))
    words = islice((word for word in found if len(word) <= MAX_PATH_CHARS and _LIKE_A_PATH.search(word)), MAX_WORDS)
    return paths_meant(words, root, folders)


def paths_meant(words: Iterable[str], root: Path, folders: Iterable[str] = (), *, elsewhere: bool = False) -> set[str]:
    """The same for words that are each taken as a path. With `elsewhere`, files outside the project count too."""
    bases = list(dict.fromkeys([str(root), *folders]))[:MAX_FOLDERS]
    origins = set()
    for word in words:
        written = (
            word.encode(errors="replace").decode().replace("\\", "/").removeprefix("file://").removeprefix(f"{root}/")
        )
        if written == str(root) or "\0" in written or "\n" in written or not 0 < len(written) <= MAX_PATH_CHARS:
            continue
        full = {posixpath.normpath(posixpath.join(base, written)) for base in bases}
        inside = {path.removeprefix(f"{root}/") for path in full if path.startswith(f"{root}/")}
        if existing := {origin for path in (*inside, *_guesses(written)) if (origin := _on_disk(f"{root}/{path}"))}:
            origins |= {origin.removeprefix(str(root)) for origin in existing}
        else:
            origins |= {f"/{path}" if path == written and _FILE_IN_FOLDER.fullmatch(path) else path for path in inside}
        outside = (path for path in full if not f"{path}/".startswith(f"{root}/") and elsewhere)
        origins |= {f"/{origin}" for path in outside if (origin := _on_disk(path))}
    return origins


def known(paths: Iterable[str]) -> set[str]:
    """The origins for paths that are known to be files."""
    return {f"/{path}" for path in paths if path}


def is_real(origin: str, root: Path) -> bool:
    """Whether the origin is more than a guess. It may have been cut short, so it is enough that its folder exists."""
    return origin.startswith("/") or os.path.lexists(f"{root}/{posixpath.dirname(origin) or origin}")


def _guesses(word: str) -> Iterator[str]:
    """Other paths of the project that the word may stand for."""
    if word.startswith(("/", "../")):  # a path from a container may end in one of the project's
        parts = [part for part in word.split("/") if part not in ("", ".", "..")]
        yield from ("/".join(parts[start:]) for start in range(len(parts)) if "." in parts[-1])
    elif "." in word and word.replace(".", "_").isidentifier():  # a module, as `python -m` takes it
        yield word.replace(".", "/") + ".py"


def _on_disk(path: str) -> str | None:
    if not os.access(path, os.F_OK, follow_symlinks=False):
        return None
    return f"{path.rstrip('/')}/*" if os.path.isdir(path) else path
