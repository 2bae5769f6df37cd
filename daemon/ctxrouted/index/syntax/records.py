"""What parsing finds in one file. Lines are 1-based and ranges inclusive."""

import re
from dataclasses import dataclass
from typing import NamedTuple

IMPORT_LINE = re.compile(r"\s*(?:import\b|from \S+ import\b|(?:pub )?use |using (?!\(|var )|alias |#include|require)")


class Symbol(NamedTuple):
    name: str
    kind: str  # "function", "class", "constant", "section" of prose, or "key": a titled part that defines no name
    start: int  # first line, with decorators, attributes and the comment block directly above
    line: int  # the line that holds the name
    body: int  # last line of the signature
    end: int
    parent: int  # index of the enclosing symbol, or -1
    owner: str  # the type of a method that is defined outside it (a Go receiver, `Foo::bar`), else ""


@dataclass(frozen=True, slots=True)
class Syntax:
    symbols: list[Symbol]  # sorted by (start, -end), parents before children
    references: list[tuple[str, int]]  # name and line of calls, instantiations, base classes and type uses
    imports: list[str]  # as written, without quotes; one for each imported name
    comments: list[tuple[int, int]]  # ranges of lines that hold only comment or docstring


def nested(symbols: list[Symbol]) -> list[Symbol]:
    """In order, each with its parent, as their lines tell. One that straddles another's end is dropped."""
    kept: list[Symbol] = []
    around: list[int] = []
    for symbol in sorted(symbols, key=lambda symbol: (symbol.start, -symbol.end)):
        while around and kept[around[-1]].end <= symbol.start:
            around.pop()
        if not around or symbol.end <= kept[around[-1]].end:
            kept.append(symbol._replace(parent=around[-1] if around else -1))
            around.append(len(kept) - 1)
    return kept
