"""Noticing that the rules on what is ignored have changed. Until the files are listed again, none may be sent."""

import os
from pathlib import Path

from ctxroute import locations
from ctxroute.config import switches
from ctxroute.repo.git import git
from ctxroute.repo.listing import IGNORE_FILE
from ctxroute.storage import stamp

RULE_FILES = ("/.gitignore", f"/{IGNORE_FILE}")
_CLAUDE_SETTINGS = (".claude/settings.json", ".claude/settings.local.json")


class IgnoreRules:
    """The state of a project's ignore files, taken just before its files are listed."""

    def __init__(self, root: Path) -> None:
        git_folder = _ask(root, "rev-parse", "--absolute-git-dir")
        self.git_folders = [git_folder, f"{git_folder}/logs"] if git_folder else []
        config = locations.variable("XDG_CONFIG_HOME") or f"{locations.home()}/.config"
        shared = _ask(root, "config", "--path", "core.excludesFile") or f"{config}/git/ignore"
        local = _ask(root, "rev-parse", "--git-path", "info/exclude")
        paths = [f"{root}{name}" for name in RULE_FILES] + [os.path.join(root, p) for p in (shared, local) if p]
        self._stamps = {path: stamp(path) for path in paths}
        self._nested: set[Path] = set()

    def add_nested(self, repository: Path) -> None:
        if repository not in self._nested:
            self._nested.add(repository)
            own = (_ask(repository, "rev-parse", "--git-path", "info/exclude"), IGNORE_FILE, *_CLAUDE_SETTINGS)
            paths = [*(os.path.join(repository, path) for path in own if path), switches.off(repository).path]
            self._stamps = self._stamps | {path: stamp(path) for path in paths}

    def have_changed(self) -> bool:
        return any(stamp(path) != known for path, known in self._stamps.items())


def _ask(root: Path, *arguments: str) -> str:
    return os.fsdecode(git(root, *arguments) or b"").removesuffix("\n") if os.path.lexists(root / ".git") else ""
