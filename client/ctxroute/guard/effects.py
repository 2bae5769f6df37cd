"""What a command does to which paths."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise, takewhile

from ctxroute.text.shell import REDIRECT, UNKNOWN, Command, unwrapped


class Change(Enum):
    WRITE = auto()  # the content, through a link
    TOUCH = auto()  # the mode, owner or times, through a link
    ENTRY = auto()  # makes, replaces or removes the name itself
    MOVE = auto()
    WIPE = auto()
    OWN_ALL = auto()
    FORMAT = auto()


@dataclass(frozen=True)
class Effect:
    change: Change
    path: str


@dataclass(frozen=True)
class Arguments:
    options: dict[str, str]
    operands: list[str]

    def has(self, names: str) -> bool:
        return any(name in self.options for name in names.split())

    def values(self, names: str) -> list[str]:
        return [self.options[name] for name in names.split() if self.options.get(name)]


def arguments_of(words: Sequence[str], valued: str = "") -> Arguments:
    """As getopt reads them. `valued` names the options that take a value."""
    found, rest, takes = Arguments({}, []), iter(words), valued.split()
    for word in rest:
        if word == "--":
            found.operands.extend(rest)
        elif word.startswith("--"):
            name, equals, value = word.partition("=")
            found.options[name] = next(rest, "") if name in takes and not equals else value
        elif word.startswith("-"):
            for after, letter in enumerate(word[1:], 2):
                if f"-{letter}" in takes:
                    found.options[f"-{letter}"] = word[after:] or next(rest, "")
                    break
                found.options[f"-{letter}"] = ""
        elif word:
            found.operands.append(word)
    return found


_Effects = Iterator[tuple[Change, Sequence[str]]]
_Reader = Callable[[Arguments], _Effects]


def effects_of(command: Command) -> list[Effect]:
    program = "mkfs" if command.program.startswith(("mkfs.", "newfs")) else command.program
    if program == "find":
        changes = _find(command.words[1:])
    elif program in _PROGRAMS:
        reader, valued = _PROGRAMS[program]
        changes = reader(arguments_of(command.words[1:], valued))
    else:
        return []
    return [Effect(change, path) for change, paths in changes for path in paths]


def _operands(change: Change, unless: str = "") -> _Reader:
    return lambda given: iter([] if given.has(unless) else [(change, given.operands)])


def _output(options: str) -> tuple[_Reader, str]:
    return lambda given: iter([(Change.WRITE, given.values(options))]), options


def _remove(given: Arguments) -> _Effects:
    yield Change.WIPE if given.has("-r -R --recursive") else Change.ENTRY, given.operands


def _permissions(given: Arguments) -> _Effects:
    paths = given.operands[0 if given.has("--reference -w -x -r") else 1 :]
    yield Change.OWN_ALL if given.has("-R --recursive") else Change.TOUCH, paths


def _transfer(at_target: Change, at_source: Change | None = None) -> _Reader:
    def read(given: Arguments) -> _Effects:
        paths = given.operands + given.values("-t --target-directory")
        if len(paths) > 1:
            *sources, target = paths
            inside = [os.path.join(target, os.path.basename(source)) for source in sources]
            yield at_target, [target, *(path for path in inside if "*" not in path)]
            if at_source:
                yield at_source, sources

    return read


def _install(given: Arguments) -> _Effects:
    yield from (_operands(Change.ENTRY) if given.has("-d") else _transfer(Change.ENTRY))(given)


def _rsync(given: Arguments) -> _Effects:
    if len(given.operands) < 2 or given.has("-n --dry-run"):
        return
    if any(option.startswith("--del") for option in given.options) and given.operands[-2].endswith("/"):
        yield Change.WIPE, [given.operands[-1] + "/"]
    yield from _transfer(Change.WRITE)(Arguments({}, given.operands))


def _in_place(given: Arguments) -> _Effects:
    if given.has("-i --in-place"):
        yield Change.WRITE, given.operands[0 if given.has("-e -f --expression") else 1 :]


def _dd(given: Arguments) -> _Effects:
    yield Change.WRITE, [word[3:] for word in given.operands if word.startswith("of=")]


def _tar(given: Arguments) -> _Effects:
    if given.has("-x --extract") or re.fullmatch(r"[a-z]*x[a-z]*", "".join(given.operands[:1])):
        yield Change.WRITE, given.values("-C --directory")
    elif given.has("-c --create"):
        yield Change.WRITE, given.values("-f --file")


def _keygen(given: Arguments) -> _Effects:
    if not given.has("-l -y -F -e -L -B -Y"):
        yield Change.WRITE, given.values("-f") or [os.path.expanduser("~/.ssh")]


def _only_with(marks: str) -> _Reader:
    """For a disk tool that also has harmless uses."""

    def read(given: Arguments) -> _Effects:
        if {word.lower() for word in (*given.options, *given.operands)} & set(marks.lower().split()):
            yield Change.FORMAT, [f"/dev/{word}" if re.match(r"disk\d", word) else word for word in given.operands]

    return read


def _find(words: Sequence[str]) -> _Effects:
    words = [word for word in words if word not in ("-L", "-H", "-P")]
    starts = list(takewhile(lambda word: not word.startswith(("-", "(", "!")), words)) or ["."]
    end = next((at for at, word in enumerate(words) if word in ("-delete", "-exec", "-execdir")), None)
    if end is None:
        return
    action = ("rm",) if words[end] == "-delete" else unwrapped(words[end + 1 :])
    whole = {"rm": Change.WIPE, "shred": Change.WIPE} | dict.fromkeys(("chmod", "chown", "chgrp"), Change.OWN_ALL)
    if not action or not (change := whole.get(os.path.basename(action[0]))):
        return
    tests = {word for word in words[:end] if re.match("-[a-z]", word)} - {"-type", "-xdev", "-depth", "-print"}
    if tests <= {"-mindepth", "-maxdepth"}:
        yield change, starts
    else:
        name = ".git" if ("-name", ".git") in pairwise(words[:end]) and "-o" not in words else UNKNOWN
        yield change, [f"{start}/{name}" for start in starts]


# For each program: how to read its arguments, and which of its options take a value.
_PROGRAMS: dict[str, tuple[_Reader, str]] = {
    **dict.fromkeys((REDIRECT, "tee", "sponge", "sudoedit"), (_operands(Change.WRITE), "")),
    **dict.fromkeys(("rmdir", "unlink", "mkdir"), (_operands(Change.ENTRY), "-m")),
    **dict.fromkeys(("chmod", "chown", "chgrp"), (_permissions, "")),
    **dict.fromkeys(("mkfs", "mke2fs", "mkswap", "mkdosfs", "blkdiscard", "pvcreate"), (_operands(Change.FORMAT), "")),
    **dict.fromkeys(("fdisk", "sfdisk", "gdisk"), (_operands(Change.FORMAT, unless="-l --list -d --dump -s -J"), "")),
    "rm": (_remove, ""),
    "touch": (_operands(Change.TOUCH), "-r -d -t --reference"),
    "truncate": (_operands(Change.WRITE), "-s -r --reference"),
    "shred": (_operands(Change.WRITE), "-n -s"),
    "cp": (_transfer(Change.WRITE), "-t --target-directory"),
    "ln": (_transfer(Change.ENTRY), "-t --target-directory"),
    "mv": (_transfer(Change.ENTRY, Change.MOVE), "-t --target-directory"),
    "install": (_install, "-t --target-directory -m -o -g"),
    "rsync": (_rsync, "-e --exclude --include --exclude-from"),
    "sed": (_in_place, "-e -f --expression"),
    "perl": (_in_place, "-e -M -I -m"),
    "ssh-keygen": (_keygen, "-f -t -N -C -b"),
    "dd": (_dd, ""),
    "tar": (_tar, "-C --directory -f --file"),
    "curl": _output("-o --output"),
    "wget": _output("-O -P --output-document"),
    "gpg": _output("-o --output"),
    "unzip": _output("-d"),
    "wipefs": (_only_with("-a --all -o --offset"), ""),
    "sgdisk": (_only_with("-z --zap --zap-all -o --clear -d --delete -n --new"), ""),
    "parted": (_only_with("mklabel mktable mkpart rm"), ""),
    "cryptsetup": (_only_with("luksFormat luksErase erase"), ""),
    "nvme": (_only_with("format sanitize"), ""),
    "diskutil": (_only_with("eraseDisk eraseVolume zeroDisk randomDisk secureErase partitionDisk reformat"), ""),
}
