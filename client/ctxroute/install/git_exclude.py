"""Keeping a file out of commits without touching the project's own ignore rules."""

import os
import re
from pathlib import Path

from ctxroute.repo.git import git


def keep_out_of_git(path: Path) -> bool:
    """Have git ignore this file, if it lies in a work tree. False if git would still commit it."""
    folder, name = path.parent, f"./{path.name}"
    prefix = _git(folder, "rev-parse", "--show-prefix")
    common = _git(folder, "rev-parse", "--git-common-dir")
    if prefix is None or common is None:
        return True
    if _git(folder, "check-ignore", "--no-index", name) is None:
        pattern = re.sub(r"[\\*?\[ ]", r"\\\g<0>", f"/{prefix}{path.name}")
        try:
            _add_line((folder / common).resolve() / "info/exclude", os.fsencode(pattern))
        except OSError:
            return False
    return _git(folder, "check-ignore", name) is not None


def _add_line(exclude: Path, line: bytes) -> None:
    # An unpacked archive can bring a .git folder with links in it.
    if os.path.realpath(exclude) != str(exclude):
        return
    exclude.parent.mkdir(exist_ok=True)
    old = exclude.read_bytes() if exclude.exists() else b""
    if line not in old.splitlines():
        with exclude.open("ab") as file:
            file.write((b"\n" if old and not old.endswith(b"\n") else b"") + line + b"\n")


def _git(folder: Path, *arguments: str) -> str | None:
    output = git(folder, *arguments)
    return None if output is None else os.fsdecode(output).removesuffix("\n")
