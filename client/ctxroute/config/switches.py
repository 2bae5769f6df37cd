"""Choices that outlast the daemon, each kept as the presence of a file: off, stopped, and plugins on or off."""

import contextlib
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


class _OffSwitch(Switch):
    """Its file is named for a project's path and holds its folder's identity, so that it holds after a rename too."""

    def __init__(self, root: Path) -> None:
        super().__init__(f"off{_scope(root)}")
        self._root = root

    def is_set(self) -> bool:
        if super().is_set() and not read_text(self.path):  # it was set without an identity
            with contextlib.suppress(OSError):
                self.set(True)
        return super().is_set() or bool(self._set_under_other_paths())

    def set(self, value: bool, content: str = "") -> None:
        for path in self._set_under_other_paths():
            path.unlink(missing_ok=True)
        super().set(value, _identity(self._root))

    def _set_under_other_paths(self) -> list[Path]:
        inode = f"{(stamp(self._root) or (0,))[0]}-"
        marks = {path: mark for path in _off_files() if (mark := read_text(path)).startswith(inode)}
        return [path for path, mark in marks.items() if mark == _identity(self._root)]


def stopped() -> Switch:
    return Switch("stopped")


def off(root: Path | None = None) -> Switch:
    """The switch for one project, or for all."""
    return _OffSwitch(root) if root else Switch("off")


def welcomed(root: Path) -> Switch:
    return Switch(f"welcomed{_scope(root)}")


def why_off(root: Path | None) -> str | None:
    """The reason and the remedy. A project is also off inside one that is, and as a worktree of one that is."""
    if off().is_set():
        return "switched off for all projects; `ctxroute on` switches it back on"
    if root is None or not _off_files():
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


def _off_files() -> list[Path]:
    """There are seldom any, which spares most events a look at each folder above theirs."""
    try:
        return [Path(state_folder(), name) for name in os.listdir(state_folder()) if name.startswith("off-")]
    except OSError:
        return []


def _identity(root: Path) -> str:
    from ctxroute.repo.identity import folder_identity  # its imports are slow, and few events need it

    return folder_identity(root)


def _plugin(name: str, state: str, root: Path | None) -> Switch:
    return Switch(f"plugin-{name.replace('/', '-')}-{state}{_scope(root)}")


@lru_cache(maxsize=64)
def _scope(root: Path | None) -> str:
    return "" if root is None else "-" + hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
