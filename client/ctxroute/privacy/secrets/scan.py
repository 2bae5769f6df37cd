"""What the finders share.

They look for a plain substring first and try a regex only there: that is many times faster than a regex search, and a
regex that is never tried is never compiled. A regex that can fail reads a bounded stretch, which keeps time linear.
"""

import re
from collections.abc import Iterator
from enum import Enum
from functools import cache

Range = tuple[int, int]

MARKER = "[REDACTED]"
FILLED_LINE = r"(?m)^[^\n]*\S"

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


def matches_at(hint: str, source: str, text: str, searched: str | None = None) -> Iterator[re.Match[str]]:
    """Matches in `text` that start where `searched`, by default `text` too, has `hint`."""
    searched = text if searched is None else searched
    position = searched.find(hint)
    while position >= 0:
        found = regex(source).match(text, position)
        if found:
            yield found
        position = searched.find(hint, max(position + 1, found.end() if found else 0))


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())
