"""Installing the hooks and the status line in Claude Code's settings."""

import os
from dataclasses import replace
from pathlib import Path

from ctxroute.agents.claude.settings import LOCAL_NAME, SHARED_NAME, user_settings
from ctxroute.errors import CtxrouteError
from ctxroute.install import claude_statusline, hook_entries, settings_file
from ctxroute.install.git_exclude import keep_out_of_git
from ctxroute.install.settings_file import AgentSettings, Outcome, ShapeError


def install(path: Path, *, status_line: bool = True) -> Outcome:
    def with_ours(settings: AgentSettings) -> AgentSettings:
        settings = hook_entries.with_ours(settings)
        if not status_line:
            return claude_statusline.without_ours(settings)
        return claude_statusline.with_ours(settings, may_add=not any(map(_may_set_status_line, _overridden_by(path))))

    _refuse_escape(path)
    outcome = settings_file.edit(path, with_ours)
    if path.name == LOCAL_NAME and not keep_out_of_git(path.resolve()):
        return replace(outcome, warning=f"{path} holds paths of this machine, and git would commit it.")
    return outcome


def uninstall(path: Path) -> Outcome:
    _refuse_escape(path)
    return settings_file.undo(
        path, lambda settings: claude_statusline.without_ours(hook_entries.without_ours(settings))
    )


def is_installed(path: Path) -> bool:
    """Whether this file runs ctxroute on every event. False if it cannot be read, or names a removed installation."""
    try:
        return hook_entries.has_ours(settings_file.read(path))
    except (CtxrouteError, ShapeError):
        return False


def has_status_line(path: Path) -> bool:
    """Whether the status line in force, of this file and those that it overrides, reports to ctxroute."""
    try:
        layers = map(settings_file.read, [path, *_overridden_by(path)])
        return claude_statusline.has_ours(next((layer for layer in layers if "statusLine" in layer), {}))
    except CtxrouteError:
        return False


def _overridden_by(path: Path) -> list[Path]:
    return [path.with_name(SHARED_NAME), user_settings()] if path.name == LOCAL_NAME else []


def _may_set_status_line(path: Path) -> bool:
    try:
        return "statusLine" in settings_file.read(path)
    except CtxrouteError:
        return True


def _refuse_escape(path: Path) -> None:
    """A repository is not trusted to choose which of the user's files gets written."""
    if path.name != LOCAL_NAME:
        return
    target = Path(os.path.realpath(path))
    if not target.is_relative_to(os.path.realpath(path.parent.parent)):
        raise CtxrouteError(
            f"{path} leads outside the project, to {target}. Remove the link and run the command again."
        )
