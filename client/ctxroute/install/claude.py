"""Where Claude Code keeps its settings, and installing the hooks there."""

import os
from dataclasses import replace
from pathlib import Path

from ctxroute.errors import CtxrouteError
from ctxroute.install import claude_hooks, settings_file
from ctxroute.install.git_exclude import keep_out_of_git
from ctxroute.install.settings_file import Outcome, ShapeError

__all__ = ["Outcome", "config_folder", "install", "is_installed", "project_settings", "uninstall", "user_settings"]

_PROJECT_FILE = "settings.local.json"


def config_folder() -> Path:
    return Path(os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude")).absolute()


def user_settings() -> Path:
    return config_folder() / "settings.json"


def project_settings(root: Path) -> Path:
    return root / ".claude" / _PROJECT_FILE


def install(path: Path) -> Outcome:
    _refuse_escape(path)
    outcome = settings_file.edit(path, claude_hooks.with_ours)
    if path.name == _PROJECT_FILE and not keep_out_of_git(path.resolve()):
        return replace(outcome, warning=f"{path} holds paths of this machine, and git would commit it.")
    return outcome


def uninstall(path: Path) -> Outcome:
    _refuse_escape(path)
    return settings_file.undo(path, claude_hooks.without_ours)


def is_installed(path: Path) -> bool:
    """Whether this file runs ctxroute on every event. False if it cannot be read, or names a removed installation."""
    try:
        return claude_hooks.has_ours(settings_file.read(path))
    except (CtxrouteError, ShapeError):
        return False


def _refuse_escape(path: Path) -> None:
    """A repository is not trusted to choose which of the user's files gets written."""
    if path.name != _PROJECT_FILE:
        return
    target = Path(os.path.realpath(path))
    if not target.is_relative_to(os.path.realpath(path.parent.parent)):
        raise CtxrouteError(
            f"{path} leads outside the project, to {target}. Remove the link and run the command again."
        )
