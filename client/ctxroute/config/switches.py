"""Choices that outlast the daemon, each kept as the presence of a file: off, stopped, and plugins on or off."""

import hashlib
import os
from functools import lru_cache
from pathlib import Path

from ctxroute.errors import CtxrouteError
from ctxroute.locations import is_disabled, state_folder
from ctxroute.repo.project import main_checkout
from ctxroute.repo.sources import read_text
from ctxroute.storage import private_folder, stamp


class Switch:
    def __init__(self, name: str) -> None:
        self.path = f"{state_folder()}/{name}"

    def is_set(self) -> bool:
        return os.path.exists(self.path)

    def set(self, value: bool, content: str = "") -> None:
        if value:
            private_folder(state_folder())
            Path(self.path).write_text(content)
        elif self.is_set():
            Path(self.path).unlink(missing_ok=True)


class _FolderSwitch:
    """A switch that is set for a path and for the folder now there, so that it holds after a rename too."""

    def __init__(self, name: str, root: Path) -> None:
        self._by_path = Switch(f"{name}{_scope(root)}")
        self.path = self._by_path.path
        self._name = name
        self._root = root

    def is_set(self) -> bool:
        if self._by_path.is_set():
            return True
        found = stamp(self._root)
        marked = found and read_text(self._by_inode(found[0]).path)
        return bool(marked) and marked == _identity(self._root)

    def set(self, value: bool) -> None:
        self._by_path.set(value)
        if found := stamp(self._root):
            self._by_inode(found[0]).set(value, _identity(self._root))

    def _by_inode(self, inode: int) -> Switch:
        return Switch(f"{self._name}-inode-{inode}")


def stopped() -> Switch:
    return Switch("stopped")


def off(root: Path | None = None) -> Switch | _FolderSwitch:
    """The switch for one project, or for all."""
    return _FolderSwitch("off", root) if root else Switch("off")


def welcomed(root: Path) -> Switch:
    return Switch(f"welcomed{_scope(root)}")


def why_off(root: Path | None) -> str | None:
    """The reason and the remedy. A project is also off inside one that is, and as a worktree of one that is."""
    if off().is_set():
        return "switched off for all projects; `ctxroute on` switches it back on"
    if root is None or not _any_project_is_off():
        return None
    if off(root).is_set():
        return "switched off for this project; `ctxroute on --project` switches it back on"
    for checkout in filter(None, (root, main_checkout(root))):
        for folder in (checkout, *checkout.parents):
            if off(folder).is_set():
                return f"switched off for {folder}; `ctxroute on --project` there switches it back on"
    return None


def why_off_in_shell(root: Path | None) -> str | None:
    """The same, for a command that shares the agent's environment."""
    return "switched off by CTXROUTE_DISABLED; unset that variable" if is_disabled() else why_off(root)


def require_on(root: Path) -> None:
    if reason := why_off(root):
        raise CtxrouteError(f"ctxroute is {reason}")


def plugin_is_on(name: str, root: Path | None) -> bool:
    """A choice for the project wins over one for all. `format` runs a project's programs, so only the first counts."""
    chosen = _plugin(name, "on", root)
    # Trust in one project does not pass to another that takes its path.
    if root and chosen.is_set() and read_text(chosen.path) in ("", _identity(root)):
        return True
    return name != "format" and not any(_plugin(name, "off", scope).is_set() for scope in {root, None})


def switch_plugin(name: str, on: bool, root: Path | None) -> None:
    _plugin(name, "on", root).set(on and root is not None, _identity(root) if root else "")
    _plugin(name, "off", root).set(not on)


def _any_project_is_off() -> bool:
    """Seldom, which spares most events a look at each folder above theirs."""
    try:
        return any(name.startswith("off-") for name in os.listdir(state_folder()))
    except OSError:
        return False


def _identity(root: Path) -> str:
    from ctxroute.repo.identity import folder_identity  # its imports are slow, and few events need it

    return folder_identity(root)


def _plugin(name: str, state: str, root: Path | None) -> Switch:
    return Switch(f"plugin-{name.replace('/', '-')}-{state}{_scope(root)}")


@lru_cache(maxsize=64)
def _scope(root: Path | None) -> str:
    return "" if root is None else "-" + hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
