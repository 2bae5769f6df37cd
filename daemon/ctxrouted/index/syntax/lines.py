"""Which lines nodes cover, and what the lines around a definition hold."""

import re
from collections.abc import Iterable

from tree_sitter import Node

_INDENT = re.compile(rb"[ \t]*")
_REST_IS_BLANK = re.compile(rb"[ \t\r]*(?:\n|\Z)")


class Lines:
    def __init__(self, source: bytes, comments: set[int], leading: set[int]) -> None:
        self.source = source
        self._text = source.split(b"\n")
        self._comments = comments
        self._leading = leading  # comments, decorators and attributes

    def climb(self, line: int, floor: int) -> int:
        """The top of the comments and decorators directly above `line`, but not above `floor`."""
        while line > floor and line - 1 in self._leading:
            line -= 1
        return line

    def last_code(self, line: int, floor: int) -> int:
        """The nearest line of code at or above `line`, but not above `floor`."""
        while line > floor and (line in self._comments or not self._text[line - 1].strip()):
            line -= 1
        return max(line, floor)

    def end_of(self, node: Node, floor: int) -> int:
        """A node's last line. In indented languages a block swallows the next definition's comment."""
        row, column = node.end_point
        if _starts_line(self.source, node.end_byte, column):
            return self.last_code(row, floor)
        return self.last_code(row + 1, floor)

    def before_body(self, body: Node, floor: int) -> int:
        """The last line of the signature that `body` follows. An opening brace counts as signature."""
        row, column = body.start_point
        start = body.start_byte
        if self.source.startswith(b"{", start) or not _starts_line(self.source, start, column):
            return max(row + 1, floor)
        return self.last_code(row, floor)


def whole_lines(source: bytes, nodes: Iterable[Node]) -> set[int]:
    """The lines on which there is nothing but these nodes."""
    lines: set[int] = set()
    reached = -1  # the end of the last node, if only such nodes precede it on its line
    for node in sorted(nodes, key=lambda node: node.start_byte):
        start, end = node.byte_range
        top, column = node.start_point
        bottom, end_column = node.end_point
        opens = _starts_line(source, start, column) or (reached >= 0 and _skip_indent(source, reached) >= start)
        closes = end_column > 0 and _REST_IS_BLANK.match(source, end) is not None
        lines.update(range(top + 1 if opens else top + 2, bottom + 2 if closes else bottom + 1))
        reached = max(end, reached) if opens or bottom > top else -1
    return lines


def runs(lines: set[int]) -> list[tuple[int, int]]:
    """Consecutive lines as ranges."""
    ordered = sorted(lines)
    starts = [line for line in ordered if line - 1 not in lines]
    ends = [line for line in ordered if line + 1 not in lines]
    return list(zip(starts, ends, strict=True))


def _starts_line(source: bytes, offset: int, column: int) -> bool:
    return _skip_indent(source, offset - column) >= offset


def _skip_indent(source: bytes, offset: int) -> int:
    indent = _INDENT.match(source, offset)
    return indent.end() if indent else offset
