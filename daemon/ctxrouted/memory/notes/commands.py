"""Which shell commands get a note, when two are the same, and which files their output may come from."""

import os
import re
from pathlib import Path

from ctxroute.privacy.origins import paths_meant, paths_named
from ctxroute.privacy.sensitive import is_sensitive
from ctxroute.repo.roles import DEPENDENCY_FOLDERS
from ctxroute.text.programs import Purpose, purpose_of
from ctxroute.text.shell import UNREAD, commands_in
from ctxrouted.memory.notes.extract import cleaned, without_colours

MAX_ARGUMENTS = 100

_TRIMMING = re.compile(r" 2>&1| ?\| ?(?:tail|head)(?: -n)?(?: -?\d+)?")
_WORD = re.compile(r"[^\s'\"`=<>|;&(),:]+")


def deserves_note(script: str, cwd: str = "/") -> bool:
    """Whether it runs a program. What prints files or the environment would outlive a later rule or a rotated key."""
    commands = [command for command in commands_in(script, cwd) if not command.is_piped]
    purposes = set(map(purpose_of, commands))
    if Purpose.RUN not in purposes or any(purpose.prints_content for purpose in purposes):
        return False
    return not any(command.program == UNREAD for command in commands) and not any(
        map(is_sensitive, _WORD.findall(script))
    )


def origins_of(script: str, output: str, cwd: str, root: Path) -> set[str]:
    """The real paths that the script and all its output name, and the folders that it ran in."""
    script = cleaned(script, root)  # so that no secret is kept as a path
    commands = commands_in(script, cwd)
    words = [*(word for command in commands for word in command.words[1:]), *_WORD.findall(script)]
    arguments = list(dict.fromkeys(words))[:MAX_ARGUMENTS]
    folders = [cwd, *(command.cwd for command in commands)]
    folders += [f"{cwd}/{word}" for word in arguments if os.path.isdir(f"{cwd}/{word}")]  # as in `make -C`
    given = paths_meant([*folders, *arguments], root, folders, as_arguments=True)
    # A stack trace passes through many libraries, and tells nothing of them.
    shown = (
        path
        for path in paths_named(without_colours(output), root, folders)
        if DEPENDENCY_FOLDERS.isdisjoint(path.split("/"))
    )
    return {origin for origin in (*given, *shown) if origin.startswith("/")}


def essence(script: str) -> str:
    """The script without what only shortens its output."""
    return _TRIMMING.sub("", " ".join(script.split()))


def hides_status(script: str) -> bool:
    """Whether it can exit with 0 though a part of it failed, as `pytest | tail` does."""
    return any(sign in script.strip() for sign in "|;\n")
