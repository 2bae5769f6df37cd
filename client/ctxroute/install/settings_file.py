"""Editing a JSON settings file that belongs to someone else: atomically, with a backup, or not at all."""

import json
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ctxroute.errors import CtxrouteError
from ctxroute.install import backups
from ctxroute.install.json_text import JsonText, Key
from ctxroute.storage import write_atomically

AgentSettings = dict[str, Any]
# Returns the new settings, and leaves its argument as it was.
Change = Callable[[AgentSettings], AgentSettings]


@dataclass(frozen=True)
class Outcome:
    changed: bool
    backup: Path | None = None
    warning: str | None = None


class ShapeError(Exception):
    """Raised by a `Change` that finds the wrong kind of value at `keys`."""

    def __init__(self, keys: tuple[Key, ...], expected: str) -> None:
        name = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).removeprefix(".")
        super().__init__(f"{name or 'The top level'} must be {expected}")
        self.keys = keys


@dataclass(frozen=True)
class _File:
    path: Path  # as the user knows it
    target: Path  # past any links, so that replacing it keeps them
    data: bytes | None
    document: JsonText


def read(path: Path) -> AgentSettings:
    """The file's settings. A missing file has none."""
    with _explained(path):
        return _apply(_load(path), lambda settings: settings)


def edit(path: Path, change: Change) -> Outcome:
    with _explained(path):
        file = _load(path)
        settings = _apply(file, change)
        if settings == file.document.value:
            return Outcome(changed=False)
        original = backups.recall(file.target, file.data or b"") or _as_original(file)
        data = _encode(file, settings)
        backup = _prepare(file)
        backups.remember(file.target, original, data)
        _write(file.target, data)
        return Outcome(changed=True, backup=backup)


def undo(path: Path, remove: Change) -> Outcome:
    """Take out all our edits: back to the very bytes if nobody else has changed the file, else with `remove`."""
    with _explained(path):
        file = _load(path)
        settings = _apply(file, remove)
        if settings == file.document.value:
            return Outcome(changed=False)
        original = backups.recall(file.target, file.data or b"")
        backup = _prepare(file)
        if original and _is_free_of_edits(original, remove):
            _restore(file.target, original)
        else:
            _write(file.target, _encode(file, settings))
        backups.forget(file.target)
        return Outcome(changed=True, backup=backup)


def _load(path: Path) -> _File:
    target = Path(os.path.realpath(path))
    try:
        mode = target.stat().st_mode
    except FileNotFoundError:
        return _File(path, target, None, JsonText(""))
    if not stat.S_ISREG(mode):
        raise _refusal(str(path), "It is not a regular file")
    data = target.read_bytes()
    return _File(path, target, data, JsonText(data.decode()))


def _apply(file: _File, change: Change) -> AgentSettings:
    try:
        if not isinstance(file.document.value, dict):
            raise ShapeError((), "an object")
        return change(file.document.value)
    except ShapeError as error:
        raise _refusal(f"{file.path}, line {file.document.line_of(error.keys)}", str(error)) from error


def _encode(file: _File, settings: AgentSettings) -> bytes:
    # UTF-8 cannot hold a lone surrogate, and Python's escape for one is also JSON's.
    return file.document.with_value(settings).encode(errors="backslashreplace")


def _as_original(file: _File) -> backups.Original:
    return backups.Original(None if file.data is None else file.data.decode(), file.target.parent.is_dir())


def _is_free_of_edits(original: backups.Original, remove: Change) -> bool:
    """An original can hold edits of ours, for instance when the settings were copied from another machine."""
    settings: AgentSettings = JsonText(original.text or "").value
    return remove(settings) == settings


def _prepare(file: _File) -> Path | None:
    if file.data is None:
        return None
    # Renaming over a file ignores its permissions, and so does root.
    if not (file.target.stat().st_mode & 0o222 and os.access(file.target, os.W_OK)):
        raise _refusal(str(file.path), "It is read-only")
    return backups.back_up(file.target, file.data)


def _write(target: Path, data: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(target, data, stat.S_IMODE(target.stat().st_mode) if target.exists() else 0o600)


def _restore(target: Path, original: backups.Original) -> None:
    if original.text is not None:
        _write(target, original.text.encode())
        return
    target.unlink()
    if not original.had_folder:
        with suppress(OSError):  # the agent has put files of its own there
            target.parent.rmdir()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        cause = f"Invalid JSON at column {error.colno}: {error.msg.removesuffix(' at').removesuffix(' starting')}"
        raise _refusal(f"{path}, line {error.lineno}", cause) from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise _refusal(f"{path}, line {line}", "It is not saved as UTF-8") from error
    except (RecursionError, ValueError) as error:
        raise _refusal(str(path), f"It cannot be parsed ({error})") from error
    except OSError as error:
        raise _refusal(str(path), f"{error.strerror} ({error.filename or path})") from error


def _refusal(place: str, cause: str) -> CtxrouteError:
    return CtxrouteError(f"{place}: {cause}. The file was left as it is; put that right and run the command again.")
