"""Choices that outlast the daemon, each kept as the presence of a file: off, stopped, and plugins on or off."""

import hashlib
import os
from functools import lru_cache
from pathlib import Path

from ctxroute.locations import state_folder
from ctxroute.storage import private_folder


class Switch:
    def __init__(self, name: str) -> None:
        self.path = f"{state_folder()}/{name}"

    def is_set(self) -> bool:
        return os.path.exists(self.path)

    def set(self, value: bool) -> None:
        if value:
            private_folder(state_folder())
            Path(self.path).touch()
        elif self.is_set():
            Path(self.path).unlink(missing_ok=True)


def stopped() -> Switch:
    return Switch("stopped")


def off(root: Path | None = None) -> Switch:
    """The switch for one project, or for all."""
    return Switch(f"off{_scope(root)}")


def welcomed(root: Path) -> Switch:
    return Switch(f"welcomed{_scope(root)}")


def why_off(root: Path | None) -> str | None:
    if off().is_set():
        return "switched off for all projects; `ctxroute on` switches it back on"
    if root and off(root).is_set():
        return "switched off for this project; `ctxroute on --project` switches it back on"
    return None


def plugin_is_on(name: str, root: Path | None) -> bool:
    """A choice for the project wins over one for all. `format` runs a project's programs, so only the first counts."""
    if root and _plugin(name, "on", root).is_set():
        return True
    return name != "format" and not any(_plugin(name, "off", scope).is_set() for scope in {root, None})


def switch_plugin(name: str, on: bool, root: Path | None) -> None:
    _plugin(name, "on", root).set(on and root is not None)
    _plugin(name, "off", root).set(not on)


def _plugin(name: str, state: str, root: Path | None) -> Switch:
    return Switch(f"plugin-{name.replace('/', '-')}-{state}{_scope(root)}")


@lru_cache(maxsize=64)
def _scope(root: Path | None) -> str:
    return "" if root is None else "-" + hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
