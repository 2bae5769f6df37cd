"""Which paths are protected, and from what."""

import os
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path

from ctxroute import locations
from ctxroute.config.settings import user_file
from ctxroute.guard.effects import Change, Effect
from ctxroute.guard.rules import Violation
from ctxroute.text.shell import UNKNOWN, absolute

MAX_PATH_CHARS = 4096

_SYSTEM = "/etc /sys /proc /dev /boot /sbin /bin /lib /lib64 /usr/sbin /usr/bin /System /private/etc".split()
# Programs write inside these as a matter of course, so they are protected only as a whole.
_WHOLE = "/usr/lib /usr/share /var /var/lib /private/var /Library /Applications /home /Users /root".split()
_TEMPORARY = "/tmp /var/tmp /var/folders /private/tmp /private/var/tmp /private/var/folders /dev/shm".split()
_STARTUP = """.bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin
    .kshrc .cshrc .tcshrc .config/fish/config.fish .config/fish/conf.d""".split()
_HARMLESS = re.compile(
    r"/dev/(null|zero|full|u?random|std(in|out|err)|tty|(fd|pts|tcp|udp)/.*)|/proc/[^/]+/fd/[^/]+", re.DOTALL
)
_DISK = re.compile(rf"/dev/([shv]d[a-z*?[{UNKNOWN}]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper/)")
_EVERYTHING = re.compile(r"(/(\*{1,9}|\.\*|\.\[[!^]\.\]\*|\.\?\?\*)){1,9}$")
_TREES = (Change.WIPE, Change.MOVE, Change.OWN_ALL)


def violations_of(effect: Effect, cwd: str, root: Path | None) -> Iterator[Violation]:
    if effect.only:
        effect = Effect(effect.change, f"{effect.path}/{'.git' if effect.only == ('.git',) else UNKNOWN}")
    named = absolute(effect.path.replace("\0", ""), cwd)
    if named == f"/{UNKNOWN}" or len(named) > MAX_PATH_CHARS or effect.change == Change.REPLACE:
        return
    # Before links are resolved: /dev/stdout would lead to this process's own.
    if effect.change == Change.WRITE and _HARMLESS.fullmatch(named):
        return
    path = resolved(effect, named)
    if rule := _destruction(effect.change, path) or _risk(effect.change, named, path, root):
        yield Violation.of(rule, path)


def is_allowed(path: str, allowed: Iterable[str]) -> bool:
    folders = [os.path.expanduser(each) for each in allowed if each.startswith(("/", "~")) and "\0" not in each]
    return _within(path, map(os.path.realpath, folders))


def is_scratch(path: str, root: Path | None) -> bool:
    """Whether the path lies in a temporary folder, and is not the project's or home's."""
    kept = [*_homes(locations.home()), *([str(root)] if root else [])]
    return _within(path, _TEMPORARY) and not _within(path, kept) and not _reaches(path, kept)


def resolved(effect: Effect, named: str) -> str:
    if effect.change in (
        Change.ENTRY,
        Change.DELETE,
        Change.REPLACE,
        Change.MOVE,
        Change.WIPE,
    ) and not effect.path.endswith(("/", "/.")):
        folder, name = os.path.split(named)  # removing a link leaves its target alone
        return os.path.join(os.path.realpath(folder), name)
    return os.path.realpath(named)


def _destruction(change: Change, path: str) -> str | None:
    if change in (Change.WRITE, Change.FORMAT) and _DISK.match(path):
        return "disk"
    if change == Change.FORMAT and path.startswith("/dev/") and not path.startswith(("/dev/loop", "/dev/shm/")):
        return "disk"
    if change in _TREES and _reaches(_EVERYTHING.sub("", path), [*_SYSTEM, *_WHOLE, *_homes(locations.home())]):
        # Moving files out of home by a pattern is tidying, and can be undone.
        tidying = change == Change.MOVE and os.path.dirname(path) in _homes(locations.home())
        return None if tidying else "recursive-permissions" if change == Change.OWN_ALL else "wipe"
    return None


def _risk(change: Change, named: str, path: str, root: Path | None) -> str | None:
    if change == Change.FORMAT:
        return None
    homes = _homes(locations.home())
    in_project = root is not None and root != Path("/") and _within(path, [str(root)])
    for rule, files in _personal(homes, user_file()):
        if _within(named, files) or _within(path, files) or (change == Change.WIPE and _reaches(path, files)):
            return rule
    repository = re.fullmatch(r"(.*)/\.git(/(objects|refs))?(/?\*)?", path)
    if change == Change.WIPE and repository and repository[1] == str(root):
        return "delete-git"
    return "system-write" if _within(path, _SYSTEM) and not in_project and not _within(path, _TEMPORARY) else None


@lru_cache(maxsize=4)
def _homes(home: str) -> tuple[str, ...]:
    return tuple({os.path.normpath(home), os.path.realpath(home)})


@lru_cache(maxsize=4)
def _personal(homes: tuple[str, ...], settings: str) -> list[tuple[str, list[str]]]:
    return [
        ("ssh", [f"{home}/.ssh" for home in homes]),
        ("shell-startup", [f"{home}/{name}" for home in homes for name in _STARTUP]),
        ("guard-settings", [settings]),
    ]


def _within(path: str, folders: Iterable[str]) -> bool:
    return f"{path}/".startswith(tuple(folder.rstrip("/") + "/" for folder in folders))


def _reaches(pattern: str, paths: Iterable[str]) -> bool:
    """Whether a path or a glob names one of `paths`, or a folder above one."""
    if not re.search(r"[*?[]", pattern):
        above = pattern.rstrip("/") + "/"
        return any(f"{path}/".startswith(above) for path in paths)
    parts = pattern.split("/")
    return any(path.count("/") >= len(parts) - 1 and all(map(_matches, path.split("/"), parts)) for path in paths)


def _matches(name: str, pattern: str) -> bool:
    return name.startswith(".") == pattern.startswith(".") and fnmatchcase(name, pattern[:255])
