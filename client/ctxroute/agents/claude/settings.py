"""Where Claude Code keeps its settings."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ctxroute import locations
from ctxroute.repo.project import checkouts
from ctxroute.repo.sources import read_text

MANAGED_FOLDERS = ("/etc/claude-code", "/Library/Application Support/ClaudeCode")
SHARED_NAME = "settings.json"
LOCAL_NAME = "settings.local.json"


class SettingsFile(NamedTuple):
    path: str
    base: str  # the folder that its relative paths count from
    in_project: bool  # so that a repository may have brought it


def config_folder(environment: Mapping[str, str] = os.environ, cwd: Path | None = None) -> Path:
    """The user's own folder. A relative CLAUDE_CONFIG_DIR counts from `cwd`, or else from the current folder."""
    given = Path(os.path.expanduser(environment.get("CLAUDE_CONFIG_DIR") or f"{locations.home()}/.claude"))
    return cwd / given if cwd else given.absolute()


def user_settings() -> Path:
    return config_folder() / SHARED_NAME


def shared_settings(root: Path) -> Path:
    return root / ".claude" / SHARED_NAME


def local_settings(root: Path) -> Path:
    return root / ".claude" / LOCAL_NAME


def managed_settings(folders: Sequence[str] = MANAGED_FOLDERS) -> list[str]:
    """The files that an administrator has provided, the strongest first."""
    paths = []
    for folder in filter(os.path.isdir, folders):
        parts = Path(folder, "managed-settings.d").glob("*.json")
        paths += [*sorted(map(str, parts), reverse=True), f"{folder}/managed-settings.json"]
    return paths


def settings_files(
    root: Path, start: Path, config: Path, managed: Sequence[str] = MANAGED_FOLDERS
) -> list[SettingsFile]:
    """Each file that may bear on a conversation begun in `start`, the strongest first. Most do not exist."""
    files = [
        SettingsFile(path, str(root), False) for path in (*managed_settings(managed), f"{config}/remote-settings.json")
    ]
    for folder, base in dict([(start, start), *checkouts(root)]).items():
        files += [SettingsFile(f"{folder}/.claude/{name}", str(base), True) for name in (LOCAL_NAME, SHARED_NAME)]
    return files + [SettingsFile(f"{config}/{name}", str(root), False) for name in (LOCAL_NAME, SHARED_NAME)]


def read_settings(path: str) -> object:
    """The file's values, or None if it is missing or broken, in which case Claude Code ignores it too."""
    try:
        return json.loads(read_text(path) or "null")
    except (ValueError, RecursionError):
        return None
