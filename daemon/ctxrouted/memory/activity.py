"""Which of the project's files a tool call read, searched or changed, also through the shell."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from pathlib import Path

from ctxroute.agents.events import Action, ToolFinished
from ctxroute.repo.roles import Role, role_of
from ctxroute.repo.sources import Reader, decode, split_lines
from ctxroute.text.programs import Purpose, purpose_of
from ctxroute.text.shell import REDIRECT, Command, commands_in
from ctxrouted.memory.search_output import MAX_LINES, code_in, hits_in
from ctxrouted.memory.shell_lookups import lines_printed

MAX_FILES = 10  # a search or a command that reaches more says little about any of them

_NUMBERED = re.compile(r"^ *\d+\t", re.MULTILINE)


class Kind(StrEnum):
    MENTION = "mention"
    SEARCH = "search"
    READ = "read"
    EDIT = "edit"


@dataclass(frozen=True)
class Access:
    path: str
    kind: Kind
    first: int = 0  # the lines, or 0 for the file as a whole
    last: int = 0
    shown: str = ""  # text that is now in the agent's context, and that holds lines of this file


def accesses_of(event: ToolFinished, root: Path) -> list[Access]:
    call, result = event.call, event.result
    if result.failed:
        return []
    if call.action == Action.SHELL:
        commands = commands_in(call.text, str(event.place.cwd))
        accesses = (
            access for command in commands for access in _through_shell(command, call.text, result.output, root)
        )
        return list(islice(accesses, MAX_FILES))
    if call.action == Action.SEARCH:
        return _found([str(call.path or "")], result.output, str(event.place.cwd), root)
    if not call.path or not (path := relative(str(call.path), root)):
        return []
    if call.action == Action.READ:
        return [Access(path, Kind.READ, *(result.lines or [(0, 0)])[0], result.output)]
    if call.action == Action.WRITE:
        return [Access(path, Kind.EDIT, *(result.lines or [(0, 0)])[0], call.text)]
    if call.action == Action.EDIT:
        return _edited(path, result.lines[:MAX_FILES], root)
    return []


def relative(absolute: str, root: Path) -> str | None:
    """The path from the root, if it leads to a file inside the project."""
    if not os.path.isfile(absolute):
        return None
    real = os.path.realpath(absolute)
    return real.removeprefix(f"{root}/") if real.startswith(f"{root}/") else None


def _edited(path: str, ranges: Sequence[tuple[int, int]], root: Path) -> list[Access]:
    """The agent knows what it wrote. With the line on either side, that joins what it had read of the file."""
    if not ranges:
        return [Access(path, Kind.EDIT)]
    lines = split_lines(decode(Reader(root).read(path) or b""))
    return [
        Access(path, Kind.EDIT, first, last, "\n".join(lines[max(first - 2, 0) : last + 1])) for first, last in ranges
    ]


def _through_shell(command: Command, script: str, output: str, root: Path) -> list[Access]:
    program = command.program
    arguments = command.words[1:]
    purpose = purpose_of(command)
    if program == REDIRECT:  # the script holds what a here-document wrote
        written = _files(arguments, command.cwd, root)
        return [Access(path, Kind.EDIT, shown=script) for path in written if role_of(path) != Role.DATA]
    if purpose == Purpose.WRITE:
        return [Access(path, Kind.EDIT) for path in _files(arguments, command.cwd, root)]
    if purpose == Purpose.SEARCH:
        return _found(arguments, output, command.cwd, root)
    if purpose != Purpose.VIEW:
        return []
    paths = list(_files(arguments, command.cwd, root))
    first, last = lines_printed(command) or (0, 0)
    shown = _NUMBERED.sub("", output) if program == "nl" or (program == "cat" and "-n" in arguments) else output
    return [Access(path, Kind.READ, first, last, shown) for path in paths]


def _found(arguments: Iterable[str], output: str, cwd: str, root: Path) -> list[Access]:
    """The files that were searched by name, and those that lines of the output begin with."""
    names = dict.fromkeys(name for name, _ in hits_in(output))
    found = list(islice((name for name in names if os.path.isfile(os.path.join(cwd, name))), MAX_FILES + 1))
    listed = found if len(found) <= MAX_FILES and output.count("\n") < MAX_LINES else []
    shown = code_in(output)
    return [Access(path, Kind.SEARCH, shown=shown) for path in dict.fromkeys(_files([*arguments, *listed], cwd, root))]


def _files(words: Iterable[str], cwd: str, root: Path) -> Iterator[str]:
    for word in list(words)[: 4 * MAX_FILES]:
        # A pattern in the last part only, which one folder's listing answers.
        is_pattern = "*" in word and "*" not in word.rpartition("/")[0] and "\0" not in word
        for name in glob.glob(word, root_dir=cwd)[:MAX_FILES] if is_pattern else [word]:
            if not name.startswith("-") and (path := relative(os.path.join(cwd, name), root)):
                yield path
