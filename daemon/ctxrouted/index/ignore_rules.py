"""Noticing that the rules on what is ignored have changed, so that the files must be listed again."""

from pathlib import Path

from ctxroute.agents.claude.settings import local_settings, shared_settings
from ctxroute.config import switches
from ctxroute.repo.ignore_files import GIT_FILE, OWN_FILE, git_setup
from ctxroute.repo.project import main_checkout
from ctxroute.storage import Stamp, stamp

RULE_FILES = (f"/{GIT_FILE}", f"/{OWN_FILE}")


class IgnoreRules:
    """The state of the rules that no watch may cover, taken just before a project's files are listed."""

    def __init__(self, root: Path) -> None:
        folder = git_setup(root).folder
        self.git_folders = [folder, f"{folder}/logs"] if folder else []
        self._stamps: dict[str, Stamp | None] = {}
        self._note(*_rule_files(root), (main_checkout(root) or root) / OWN_FILE)

    def add_nested(self, root: Path) -> None:
        if switches.off(root).path not in self._stamps:
            self._note(*_rule_files(root), shared_settings(root), local_settings(root), switches.off(root).path)

    def have_changed(self) -> bool:
        return any(stamp(path) != known for path, known in self._stamps.items())

    def _note(self, *paths: str | Path) -> None:
        self._stamps = self._stamps | {str(path): stamp(path) for path in paths}  # another thread may be reading it


def _rule_files(root: Path) -> list[str]:
    return [*(f"{root}{name}" for name in RULE_FILES), *git_setup(root).exclude_files]
