"""Knowing a project's folder again after it was renamed, and telling it from another at the same path."""

import ctypes
import os
import struct
from pathlib import Path

_AT_FDCWD = -100
_STATX_BTIME = 0x800
_STATX_BYTES = 256
_STATX_BTIME_OFFSET = 80
_statx = getattr(ctypes.CDLL(None), "statx", None)  # Linux's; Python has it from 3.15


def folder_identity(folder: Path) -> str:
    """The folder's inode and its time of birth, since a deleted folder's inode is soon used again. Empty if gone."""
    try:
        found = os.stat(folder)
    except OSError:
        return ""
    return f"{found.st_ino}-{getattr(found, 'st_birthtime', 0) or _birth(folder)}"


def is_conclusive(identity: str) -> bool:
    """Whether no other folder can have had this identity. Some file systems record no time of birth."""
    return bool(identity) and not identity.endswith("-0")


def _birth(folder: Path) -> int:
    """In nanoseconds, or 0 if it is not known."""
    result = ctypes.create_string_buffer(_STATX_BYTES)
    if _statx is None or _statx(_AT_FDCWD, os.fsencode(folder), 0, _STATX_BTIME, result) != 0:
        return 0
    (known,) = struct.unpack_from("I", result)
    seconds, nanoseconds = struct.unpack_from("qI", result, _STATX_BTIME_OFFSET)
    return int(seconds * 10**9 + nanoseconds) if known & _STATX_BTIME else 0
