"""What the finders share.

They look for a plain substring first and try a regex only there: that is many times faster than a regex search, and a
regex that is never tried is never compiled. A regex that can fail reads a bounded stretch, which keeps time linear.
"""

import re
from enum import Enum
from functools import cache, lru_cache

Range = tuple[int, int]

MARKER = "[REDACTED]"
FILLED_LINE = r"(?m)^[^\n]*\S"
# How many lines may lie between a record's name and its value.
RECORD_LINES = 24

_SHORTLY = 400
_YAML = frozenset({"yaml", "yml"})
_SETTINGS = frozenset({"cfg", "cnf", "conf", "config", "env", "envrc", "ini", "properties", "service", "toml"})
_SHELL = frozenset(
    {"bash", "bashrc", "bat", "cmd", "containerfile", "dockerfile", "fish", "makefile", "mk", "profile", "sh", "zsh"}
    | {"procfile", "zshrc"}
)
_SOURCE = frozenset(
    """
    c cc cjs clj cpp cs css cts cxx dart erl ex exs go gradle groovy h hcl hpp hs java jl js jsx kt kts lua m mjs ml mm
    mts php pl pm proto py pyi pyx r rake rb rs scala scss svelte swift tf ts tsx vue zig
    """.split()
)


class Notation(Enum):
    """What an unquoted word after `name =` is: an expression in source, a literal in settings, either in text."""

    SOURCE = "source"
    YAML = "yaml"
    SETTINGS = "settings"
    SHELL = "shell"
    TEXT = "text"


@lru_cache(maxsize=1024)
def notation_of(path: str) -> Notation:
    # From the end, so that `config.yml.example` and `Dockerfile.dev` are known too.
    for part in reversed(path.rpartition("/")[2].lower().split(".")):
        for names, notation in (
            (_SOURCE, Notation.SOURCE),
            (_YAML, Notation.YAML),
            (_SETTINGS, Notation.SETTINGS),
            (_SHELL, Notation.SHELL),
            (("html", "json", "md", "rst", "txt", "xml"), Notation.TEXT),
        ):
            if part in names:
                return notation
    return Notation.TEXT


@cache
def regex(source: str) -> re.Pattern[str]:
    return re.compile(source)


def lowered(text: str) -> str:
    """Lower case with every character in its place, which `str.lower` does not promise."""
    return text.lower() if text.isascii() else text.encode("ascii", "replace").lower().decode()


def matches_at(hint: str, source: str, text: str, searched: str = "", *, before: str = "") -> list[re.Match[str]]:
    """Matches in `text` that start where `searched`, by default `text` too, has `hint`, shortly before `before`."""
    searched = searched or text
    matches = []
    position = searched.find(hint)
    while position >= 0:
        end = position + 1
        likely = not before or before in text[position : position + _SHORTLY].partition("\n")[0]
        if likely and (found := regex(source).match(text, position)):
            matches.append(found)
            end = max(end, found.end())
        position = searched.find(hint, end)
    return matches


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())
