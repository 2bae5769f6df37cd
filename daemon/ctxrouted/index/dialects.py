"""Which language a file is in, by the user's setting, its name and its first lines."""

import re
from collections.abc import Sequence

from ctxroute.repo.file_types import Content, file_type
from ctxrouted.index.headings import PROSE

Overrides = Sequence[tuple[str, str]]  # the `languages` setting

HEAD_BYTES = 20_000

_SHEBANG = re.compile(rb"(?:\xef\xbb\xbf)?#! ?\S*/(?:env +(?:-\S+ +|\w+=\S* +)*)?([a-z-]+)")
_INTERPRETERS = {
    "python": "python pypy uv",
    "bash": "sh bash dash ksh zsh",
    "javascript": "node nodejs zx",
    "typescript": "deno bun tsx ts-node",
    "ruby": "ruby",
    "php": "php",
    "lua": "lua luajit",
    "elixir": "elixir",
}
_BY_INTERPRETER = {name.encode(): language for language, names in _INTERPRETERS.items() for name in names.split()}
_OBJECTIVE_C = re.compile(rb"^(?:#import|@interface|@implementation|@protocol)\b", re.MULTILINE)


def language_of(path: str, data: bytes, overrides: Overrides = ()) -> str:
    """A language's name, `PROSE`, or the empty string for plain text."""
    lowered = path.lower()
    for ending, language in overrides:
        if lowered.endswith(ending.lower().removeprefix("*")):
            return language
    found = file_type(path)
    if lowered.endswith((".h", ".m")):  # or else C++ and MATLAB
        return "objc" if _OBJECTIVE_C.search(data, 0, HEAD_BYTES) else "cpp" if lowered.endswith(".h") else ""
    if lowered.endswith(".inc"):
        return "php" if b"<?php" in data[:HEAD_BYTES] else "cpp"
    if found.language or found.content == Content.PROSE:
        return found.language or PROSE
    shebang = _SHEBANG.match(data)
    return _BY_INTERPRETER.get(shebang[1], "") if shebang else ""
