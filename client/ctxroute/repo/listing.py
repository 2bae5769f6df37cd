"""The files of one repository or folder as git would list them, with or without git."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

from ctxroute.errors import CtxrouteError
from ctxroute.repo.git import AS_GIVEN, git
from ctxroute.repo.ignore_files import OWN_FILE
from ctxroute.repo.roles import OUTPUT_FOLDERS

_VERSION_CONTROL = frozenset({".git", ".hg", ".svn"})


def entries_of(folder: Path, deadline: float) -> Iterator[str]:
    """Relative paths. A submodule or nested repository is one entry, which ends in a slash.

    Our own ignore files are among them even if git ignores those.
    Raises `TimeoutError` once `time.monotonic()` has passed the deadline.
    """
    try:
        os.scandir(folder).close()
    except OSError as error:  # to git, such a folder merely looks empty
        raise CtxrouteError(f"this process may not list {folder} ({error.strerror})") from error
    listed = None
    if os.path.lexists(folder / ".git"):
        arguments = ("ls-files", "-z", "--stage", "--others", "--exclude-standard", f"--exclude=!{OWN_FILE}")
        listed = git(folder, *AS_GIVEN, *arguments, seconds=deadline - time.monotonic())
    return _walk(folder, deadline) if listed is None else _parse(listed)


def _parse(listed: bytes) -> Iterator[str]:
    """The entries in the output of `git ls-files --stage --others`."""
    for record in os.fsdecode(listed).split("\0")[:-1]:
        stage, tab, path = record.partition("\t")
        if not (tab and stage[:6].isdigit()):
            yield record
        else:
            yield path + "/" if stage.startswith("160000") else path


def _walk(folder: Path, deadline: float) -> Iterator[str]:
    """The same entries, where git cannot give them. With no repository to say what is output, names do."""
    import rignore

    repositories = []

    def skip(entry: Path) -> bool:
        if time.monotonic() > deadline:
            return True
        if entry != folder and os.path.lexists(entry / ".git"):
            repositories.append(f"{entry.relative_to(folder)}/")
            return True
        return entry != folder and (entry.name in OUTPUT_FOLDERS or entry.name in _VERSION_CONTROL)

    options = {"ignore_hidden": False, "require_git": False, "read_ignore_files": False, "read_parents_ignores": False}
    entries = rignore.walk(folder, **options, should_exclude_entry=skip)  # type: ignore[arg-type]
    while True:
        try:
            entry = next(entries, None)
        except OSError:  # an unreadable folder
            continue
        if entry is None:
            break
        if os.path.isdir(entry) and os.path.lexists(entry / OWN_FILE):
            yield str((entry / OWN_FILE).relative_to(folder))
        elif os.path.isfile(entry):
            yield str(entry.relative_to(folder))
    if time.monotonic() > deadline:
        raise TimeoutError(f"listing {folder} took too long")
    yield from repositories
