"""The /handoff slash command. The hook answers it; the text below reaches the model only if the daemon is down."""

from pathlib import Path

from ctxroute.install.git_exclude import keep_out_of_git
from ctxroute.repo.sources import read_regular
from ctxroute.storage import write_atomically

HANDOFF = """\
---
description: Save a resume prompt for the next conversation (ctxroute)
argument-hint: "[note]"
disable-model-invocation: true
---
ctxroute's daemon did not answer, so no handoff was saved. Tell the user that `ctxroute handoff` in a terminal starts it
and saves one.
"""
_MARK = b"(ctxroute)\n"


def install_command(settings: Path, *, in_project: bool) -> bool:
    """Beside the settings file. False if the user has a /handoff of their own, which is kept."""
    path = _path(settings.parent)
    # A repository is not trusted to choose, through a link, which folder gets written.
    if is_foreign(settings.parent) or (in_project and path.parent.is_symlink()):
        return False
    path.parent.mkdir(exist_ok=True)
    write_atomically(path, HANDOFF.encode(), 0o644)
    if in_project:
        keep_out_of_git(path.resolve())
    return True


def uninstall_command(settings: Path) -> None:
    path = _path(settings.parent)
    if path.exists() and not is_foreign(settings.parent):
        path.unlink()
        if not any(path.parent.iterdir()) and not path.parent.is_symlink():
            path.parent.rmdir()


def is_foreign(claude_folder: Path) -> bool:
    path = _path(claude_folder)
    theirs = (path.exists() or path.is_symlink()) and _MARK not in (read_regular(str(path)) or b"")
    return theirs or (claude_folder / "skills/handoff").exists()


def _path(claude_folder: Path) -> Path:
    return claude_folder / "commands/handoff.md"
