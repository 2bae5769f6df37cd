"""Choices that outlast the daemon, each kept as the presence of a file: off, off for one project, and stopped."""

import hashlib
import os
from pathlib import Path

from ctxroute.locations import state_folder
from ctxroute.storage import private_folder


class Switch:
    def __init__(self, name: str) -> None:
        self._path = f"{state_folder()}/{name}"

    def is_set(self) -> bool:
        return os.path.exists(self._path)

    def set(self, value: bool) -> None:
        if value:
            private_folder(state_folder())
            Path(self._path).touch()
        elif self.is_set():
            Path(self._path).unlink(missing_ok=True)


def stopped() -> Switch:
    return Switch("stopped")


def off(root: Path | None = None) -> Switch:
    """The switch for one project, or for all."""
    return Switch("off" if root is None else "off-" + hashlib.sha256(os.fsencode(root)).hexdigest()[:16])


def why_off(root: Path | None) -> str | None:
    if off().is_set():
        return "switched off for all projects; `ctxroute on` switches it back on"
    if root and off(root).is_set():
        return "switched off for this project; `ctxroute on --project` switches it back on"
    return None
