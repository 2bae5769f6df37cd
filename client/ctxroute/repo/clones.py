"""The repositories that a workspace keeps in folders which git ignores, and that its user has let in."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from ctxroute.repo.ignore_files import OWN_FILE
from ctxroute.repo.roles import OUTPUT_FOLDERS
from ctxroute.repo.sources import read_text

MAX_DEPTH = 2  # of a clone below the folder that is let in

# Only a folder that is named counts. `!*/` is how a list of what to keep begins.
_LET_IN = re.compile(r"^!/?([^*?\[\\\n]+?)(?:/\*{0,2}/?)?[ \t]*$", re.MULTILINE)


def folders_let_in(root: Path) -> tuple[str, ...]:
    """Each with a slash after it."""
    names = _LET_IN.findall(read_text(root / OWN_FILE))
    return tuple(f"{name}/" for name in names if not {"", ".", ".."} & set(name.split("/")))


def clones_in(root: Path, folder: str, depth: int = MAX_DEPTH) -> Iterator[str]:
    """The folder itself if it is a repository, else those below it. Each path ends in a slash."""
    if os.path.lexists(root / folder / ".git"):
        yield folder
    elif depth:
        _, names, _ = next(os.walk(root / folder), ("", [], []))
        for name in sorted(set(names) - OUTPUT_FOLDERS):
            yield from clones_in(root, f"{folder}{name}/", depth - 1)
