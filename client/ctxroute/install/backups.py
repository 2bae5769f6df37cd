"""Copies of a settings file from before we changed it. They may hold secrets, so they stay in the state folder."""

import hashlib
import json
import os
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path

from ctxroute import locations
from ctxroute.storage import private_folder, write_atomically

# Enough to go back past a few upgrades, without hoarding old secrets.
KEPT_BACKUPS = 10


@dataclass(frozen=True)
class Original:
    """A file as it was before our first change. `text` is None if there was no file."""

    text: str | None
    had_folder: bool


def back_up(path: Path, data: bytes) -> Path:
    folder = _made_folder(path)
    for old in sorted(folder.glob("*.bak"), reverse=True)[KEPT_BACKUPS - 1 :]:
        old.unlink(missing_ok=True)
    backup = folder / f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}.bak"
    write_atomically(backup, data)
    return backup


def remember(path: Path, original: Original, written: bytes) -> None:
    record = {"original": asdict(original), "written": _digest(written)}
    write_atomically(_made_folder(path) / "undo.json", json.dumps(record).encode())


def recall(path: Path, current: bytes) -> Original | None:
    """The original, provided that nobody but us has changed the file since."""
    try:
        record = json.loads((_folder(path) / "undo.json").read_bytes())
        return Original(**record["original"]) if record["written"] == _digest(current) else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def forget(path: Path) -> None:
    (_folder(path) / "undo.json").unlink(missing_ok=True)


def _folder(path: Path) -> Path:
    return Path(locations.state_folder(), "backups", f"{path.name}-{_digest(os.fsencode(path))[:12]}")


def _made_folder(path: Path) -> Path:
    private_folder(locations.state_folder())
    return private_folder(_folder(path))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
