"""The searches and reads in a shell script."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from ctxroute.text.programs import Purpose, git_words, purpose_of
from ctxroute.text.shell import REDIRECT, UNKNOWN, Command, absolute, commands_in

MAX_OPERANDS = 6
HEAD_LINES = 10  # what `head` prints unless it is told

_VALUED_OPTION = re.compile(r"-[ABCfgtTm]|-type|-maxdepth|--(include|exclude(-dir)?|glob|type|context|max-count)")
_NAME_TESTS = ("-name", "-iname", "-path")
_SED_RANGE = re.compile(r"(\d{1,9}),(\d{1,9})p")
_HEAD_COUNT = re.compile(r" (?:-n ?|-|--lines[= ])(\d{1,9})\b")


@dataclass(frozen=True)
class Search:
    pattern: str
    by_name: bool = False  # it looks for files' names, not in their text
    places: tuple[str, ...] = ()  # absolute: the folder that it runs in, and what may be the files that it searches


@dataclass(frozen=True)
class View:
    path: str  # absolute; it may be no file, but an argument such as a script for sed
    lines: tuple[int, int] | None


def lookups_in(script: str, cwd: str) -> Iterator[Search | View]:
    """Yield a script's searches and reads. A filter after a pipe is neither."""
    commands = [_without_proxy(command) for command in commands_in(script, cwd)]
    for at, command in enumerate(commands):
        if command.is_piped:
            continue
        pattern = _pattern_of(command)
        if pattern and UNKNOWN not in pattern:
            yield Search(pattern, command.program == "find", _places(command, pattern))
        elif purpose_of(command) == Purpose.VIEW and not (at and _writes_file(commands[at - 1])):
            filters = [each for each in commands[at + 1 : at + 2] if each.is_piped]
            lines = next(filter(None, map(lines_printed, [command, *filters])), None)
            yield from (View(absolute(word, command.cwd), lines) for word in command.words[1:] if word[:1] != "-")


def _without_proxy(command: Command) -> Command:
    """The command that `rtk`, which shortens other programs' output, would run."""
    if command.program == "rtk" and command.words[1:]:
        return replace(command, words=command.words[1:])
    return command


def _pattern_of(command: Command) -> str:
    """What a command searches for, or the empty string."""
    words = git_words(command) if command.program == "git" else command.words
    if command.program == "find":
        return next((word for option, word in pairwise(words) if option in _NAME_TESTS), "")
    if purpose_of(command) != Purpose.SEARCH:
        return ""
    for option, word in pairwise(words):
        if option in ("-e", "--regexp", "--") or not (word.startswith("-") or _VALUED_OPTION.fullmatch(option)):
            return word
    return ""


def _places(command: Command, pattern: str) -> tuple[str, ...]:
    """The folder that a search runs in, and the files and folders that it is given."""
    given = [
        word
        for option, word in pairwise(command.words)
        if not (word.startswith("-") or word in (pattern, "grep") or _VALUED_OPTION.fullmatch(option))
        or (option == "-C" and command.program == "git")
    ]
    return tuple(dict.fromkeys([command.cwd, *(absolute(word, command.cwd) for word in given[:MAX_OPERANDS])]))


def _writes_file(command: Command) -> bool:
    """Whether this redirects the output of the next command into a file."""
    return command.program == REDIRECT and purpose_of(command) == Purpose.WRITE


def lines_printed(command: Command) -> tuple[int, int] | None:
    """The first and last line, if the command says."""
    written = " ".join(command.words)
    if command.program == "sed" and (found := _SED_RANGE.search(written)):
        return int(found[1]), int(found[2])
    if command.program == "head" and " -c" not in written:
        count = _HEAD_COUNT.search(written)
        return 1, int(count[1]) if count else HEAD_LINES
    return None
