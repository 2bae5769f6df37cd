"""What a command does to which paths."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise, takewhile

from ctxroute.guard.worth import is_precious
from ctxroute.text.shell import REDIRECT, UNKNOWN, Command, unwrapped


class Change(Enum):
    WRITE = auto()  # the content, through a link
    TOUCH = auto()  # the mode, owner or times, through a link
    ENTRY = auto()  # makes, replaces or removes the name itself
    DELETE = auto()  # a file
    REPLACE = auto()  # all that a file holds
    MOVE = auto()
    WIPE = auto()  # a file or a tree
    OWN_ALL = auto()
    FORMAT = auto()


@dataclass(frozen=True)
class Effect:
    change: Change
    path: str
    only: tuple[str, ...] = ()  # patterns for names: it reaches just some of what lies below the path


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
            found.options[word] = ""
            found.operands.extend(filter(None, rest))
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


# Tests of `find` that choose nothing of worth, or that are not followed here.
_NARROW_TESTS = frozenset("-empty -xtype -lname -regex -iregex -inum -samefile".split())

_Effects = Iterator[tuple[Change, Sequence[str]]]
_Reader = Callable[[Arguments], _Effects]


def effects_in(commands: Sequence[Command]) -> Iterator[tuple[Effect, Command]]:
    """Each effect with the command that has it."""
    listings: dict[str, Command] = {}  # a `find` for each list of files, by what `commands_in` makes of its output
    for command, following in pairwise([*commands, None]):
        assert command
        if command.program == "find":
            listings[f"{''.join(command.words[1:2])}/{UNKNOWN}"] = command
        elif _lists_all(command):
            listings[UNKNOWN] = Command(("find", ".", "-name", "[!.]*"), command.cwd)
        for effect in _effects_of(command, following):
            find = listings.get(effect.path) if command.is_piped or effect.path != UNKNOWN else None
            if effect.change in (Change.DELETE, Change.WIPE) and find:
                yield from ((each, command) for each in _find([*find.words[1:], "-delete"]))
            else:
                yield effect, command


def _lists_all(command: Command) -> bool:
    """Whether it names the folder's files, with no pattern to choose among them."""
    return tuple(word for word in command.words if word[:1] != "-") in (("ls",), ("git", "ls-files"), ("git", "status"))


def _effects_of(command: Command, following: Command | None) -> Iterator[Effect]:
    if command.program in ("npx", "pnpx", "bunx") and "rimraf" in command.words:
        command = Command(command.words[command.words.index("rimraf") :], command.cwd)
    program = "mkfs" if command.program.startswith(("mkfs.", "newfs")) else command.program
    if program == "find":
        yield from _find(command.words[1:])
    elif program in _PROGRAMS:
        reader, valued = _PROGRAMS[program]
        changes = reader(arguments_of(command.words[1:], valued))
        yield from (Effect(change, path) for change, paths in changes for path in paths)
    # With a here-document, the script is the agent's way to edit the file.
    is_edit = following is not None and following.has_inline_input and not is_precious(command.words[-1])
    if program == REDIRECT and not command.appends and not is_edit:
        yield Effect(Change.REPLACE, command.words[1])


def _erasing(given: Arguments) -> _Effects:
    yield Change.WRITE, given.operands
    yield Change.REPLACE, given.operands


def _tee(given: Arguments) -> _Effects:
    yield Change.WRITE, given.operands
    yield Change.REPLACE, [] if given.has("-a --append") else list(filter(is_precious, given.operands))


def _operands(change: Change, unless: str = "") -> _Reader:
    return lambda given: iter([] if given.has(unless) else [(change, given.operands)])


def _output(options: str) -> tuple[_Reader, str]:
    return lambda given: iter([(Change.WRITE, given.values(options))]), options


def _remove(given: Arguments) -> _Effects:
    yield Change.WIPE if given.has("-r -R --recursive") else Change.DELETE, given.operands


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


def _overwriting(at_target: Change, at_source: Change | None = None) -> _Reader:
    def read(given: Arguments) -> _Effects:
        yield from _transfer(at_target, at_source)(given)
        if len(given.operands) == 2 and not given.has("-n --no-clobber -i -b --backup -u -t --target-directory"):
            source, target = given.operands
            is_backup = source.startswith(("/tmp/", UNKNOWN, os.path.splitext(target)[0] + "."))
            if is_precious(target) or not is_backup:
                yield Change.REPLACE, [target]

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
    yield from _erasing(Arguments({}, [word[3:] for word in given.operands if word.startswith("of=")]))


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


def _find(words: Sequence[str]) -> Iterator[Effect]:
    words = [word for word in words if word not in ("-L", "-H", "-P")]
    starts = list(takewhile(lambda word: not word.startswith(("-", "(", "!")), words)) or ["."]
    end = next((at for at, word in enumerate(words) if word in ("-delete", "-exec", "-execdir")), None)
    if end is None or not _NARROW_TESTS.isdisjoint(words[:end]):
        return
    action = ("rm",) if words[end] == "-delete" else unwrapped(words[end + 1 :])
    whole = {"rm": Change.WIPE, "shred": Change.WIPE} | dict.fromkeys(("chmod", "chown", "chgrp"), Change.OWN_ALL)
    if not action or not (change := whole.get(os.path.basename(action[0]))):
        return
    tests = {word for word in words[:end] if re.match("-[a-z]", word)} - {"-type", "-xdev", "-depth", "-print"}
    only = () if tests <= {"-mindepth", "-maxdepth"} else _names_sought(words[:end]) or ("*",)
    if ("-type", "l") not in pairwise(words[:end]):
        yield from (Effect(change, start, only) for start in starts)


def _names_sought(words: Sequence[str]) -> tuple[str, ...]:
    """The patterns of `find`'s tests on names, less those that leave something out."""
    padded = ["", *words, "", ""]
    return tuple(
        pattern
        for before, test, pattern, after in zip(padded, padded[1:], padded[2:], padded[3:], strict=False)
        if test in ("-name", "-iname", "-path") and before not in ("!", "-not")
        if not (after == "-prune" and "-o" in words)
    )


# For each program: how to read its arguments, and which of its options take a value.
_PROGRAMS: dict[str, tuple[_Reader, str]] = {
    "tee": (_tee, ""),
    **dict.fromkeys((REDIRECT, "sponge", "sudoedit"), (_operands(Change.WRITE), "")),
    **dict.fromkeys(("rmdir", "mkdir"), (_operands(Change.ENTRY), "-m")),
    **dict.fromkeys(("chmod", "chown", "chgrp"), (_permissions, "")),
    **dict.fromkeys(("mkfs", "mke2fs", "mkswap", "mkdosfs", "blkdiscard", "pvcreate"), (_operands(Change.FORMAT), "")),
    **dict.fromkeys(("fdisk", "sfdisk", "gdisk"), (_operands(Change.FORMAT, unless="-l --list -d --dump -s -J"), "")),
    "rm": (_remove, ""),
    "unlink": (_operands(Change.DELETE), ""),
    "rimraf": (_operands(Change.WIPE), ""),
    "touch": (_operands(Change.TOUCH), "-r -d -t --reference"),
    "truncate": (_erasing, "-s -r --reference"),
    "shred": (_erasing, "-n -s"),
    "cp": (_overwriting(Change.WRITE), "-t --target-directory"),
    "ln": (_transfer(Change.ENTRY), "-t --target-directory"),
    "mv": (_overwriting(Change.ENTRY, Change.MOVE), "-t --target-directory"),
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
