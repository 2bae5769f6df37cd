"""What parsing finds in one file. Lines are 1-based and ranges inclusive."""

from dataclasses import dataclass
from typing import NamedTuple


class Symbol(NamedTuple):
    name: str
    kind: str  # "function", "class" or "constant"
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
