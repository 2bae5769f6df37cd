"""The options of a running Claude Code that bear on what it may read."""

import re
from typing import NamedTuple

_TOOL_RULE = re.compile(r"[^\s,(]+(?:\(.*?(?:\)(?=[\s,]|$)|$))?")


class CommandLine(NamedTuple):
    settings: tuple[str, ...] = ()  # each is JSON, or the path of a file
    disallowed: tuple[str, ...] = ()  # rules, such as `Read(private/**)`
    added_folders: tuple[str, ...] = ()


def command_line_of(process: str) -> CommandLine:
    """The options of the process with this id; none if it is gone."""
    if not process.isdecimal():
        return CommandLine()
    import psutil  # slow to import, and most commands have no process to ask about

    try:
        return parse_command_line(psutil.Process(int(process[:9])).cmdline())
    except psutil.Error:
        return CommandLine()


def parse_command_line(words: list[str]) -> CommandLine:
    disallowed = _values(words, "--disallowedTools", "--disallowed-tools")
    return CommandLine(
        tuple(values[0] for values in _values(words, "--settings", "--managed-settings") if values),
        tuple(rule for values in disallowed for value in values for rule in _TOOL_RULE.findall(value)),
        tuple(value for values in _values(words, "--add-dir") for value in values),
    )


def _values(words: list[str], *names: str) -> list[list[str]]:
    """For each use of the option, the words from there to the next option."""
    uses: list[list[str]] = []
    is_open = False
    for word in words:
        name, equals, value = word.partition("=")
        if name in names:
            uses.append([value] if equals else [])
            is_open = True
        elif word.startswith("-"):
            is_open = False
        elif is_open:
            uses[-1].append(word)
    return uses
