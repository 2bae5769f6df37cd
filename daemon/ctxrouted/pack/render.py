"""The planned parts as text, from lines that have just been read from the disk."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ctxroute.privacy.redact import redact, redact_lines
from ctxroute.text.wrapper import place, printable, utf16_length
from ctxrouted.index.document import Document, SpanColumn
from ctxrouted.index.syntax.records import IMPORT_LINE, Symbol
from ctxrouted.pack.plan import OUTLINE_CHARS, Part

MAX_LINE_CHARS = 1500
MAX_SIGNATURE_LINES = 4
MAX_NAMES = 3
MIN_PIECE_CHARS = 1500  # less room than this is left empty, rather than have a file begin in it

_IMPORT = re.compile(rf"{IMPORT_LINE.pattern}|\s*(?:$|package |\}} from |[\w\s,]*[,)]$|\"[^\"]*\"$)")

Range = tuple[int, int]


@dataclass(frozen=True)
class Excerpt:
    path: str
    start: int
    end: int


@dataclass(frozen=True)
class Block:
    """A heading and the numbered lines under it, or plain text with no rows."""

    heading: str
    rows: list[str] = field(default_factory=list)
    name: str = ""  # of the file, as shown

    @property
    def text(self) -> str:
        return "\n".join([self.heading, *self.rows])


def render(part: Part, lines: list[str], prefix: str) -> tuple[list[Block], list[Excerpt]]:
    """One file's code, and the lines that it shows. `prefix` leads from the agent's folder to the root."""
    path = part.file.path
    name = redact(printable(prefix + path))
    document = part.file.document
    counted = "lines of cells, without outputs" if part.file.language == "notebook" else "lines"
    if len(part.spans) == len(document.spans):
        rows, is_exact = _rows(path, lines, [(1, len(lines))])
        count = f"{len(lines)} {counted}" if len(lines) != 1 else "1 line"
        heading = f"{name} (whole file, {count})" if is_exact else f"{name} ({count}, with secrets or long lines cut)"
        return [Block(heading, rows, name)], [Excerpt(path, 1, len(lines))]
    blocks = []
    excerpts = []
    for first, last in _runs(part.spans):
        start = int(document.spans[first, SpanColumn.START])
        end = int(document.spans[last, SpanColumn.END])
        indexes = dict.fromkeys(document.spans[first : last + 1, SpanColumn.SYMBOL].tolist())
        symbols = [index - 1 for index in indexes if index]
        if not symbols and all(map(_IMPORT.match, lines[start - 1 : end])):
            continue
        ranges = [*(_signature_above(document, symbols, start) if part.file.is_legible else ()), (start, end)]
        rows, is_exact = _rows(path, lines, ranges)
        is_whole = is_exact and _are_whole(document, symbols, start, end)
        # A class of which only methods are sent is not named as whole.
        shown = [each for each in symbols if not is_whole or _lies_within(document.symbol(each), start, end)]
        names = redact(printable(", ".join(map(document.qualified_name, shown[:MAX_NAMES]))))
        names = names if part.file.is_legible or names.isascii() else ""
        whole = "whole; " if is_whole else ""
        size = f"({whole}the file has {len(lines)} {counted})"
        heading = " ".join(filter(None, [place(name, start, end), names, size]))
        blocks.append(Block(heading, rows, name))
        excerpts += [Excerpt(path, *each) for each in ranges]
    if part.with_outline and blocks and part.file.is_legible:
        blocks += _outline(document, path, name, lines, excerpts)
    return blocks, excerpts


def pointers(parts: list[Part], prefix: str, is_alone: bool) -> list[Block]:
    places = [
        redact(printable(path) if part.file.language == "notebook" else place(path, *part.pointer))
        for part in parts
        if part.pointer and (path := prefix + part.file.path)
    ]
    return [Block(f"{'Likely' if is_alone else 'Also likely'}: {', '.join(places)}")] if places else []


def numbered(path: str, lines: list[str], ranges: list[Range]) -> list[str]:
    """These lines, redacted and each after its number."""
    return _rows(path, lines, ranges)[0]


def deal(blocks: list[Block], room: int) -> list[list[str]]:
    """The blocks' texts in groups of at most `room` characters. One that no group holds goes on in the next."""
    groups: list[list[str]] = []
    left: list[int] = []
    for block in blocks:
        size = utf16_length(block.text) + 2
        fitting = next((number for number, free in enumerate(left) if size <= free), None)
        if fitting is not None:
            groups[fitting].append(block.text)
            left[fitting] -= size
            continue
        least = MIN_PIECE_CHARS + utf16_length("".join([block.heading, *block.rows[:1]]))
        is_filling = bool(block.rows and left) and left[-1] >= least and size > room - left[-1]
        pieces = _pieces(block, left[-1] if is_filling else room, room) if is_filling or size > room else [block.text]
        for piece in pieces:
            if not is_filling:
                groups.append([])
                left.append(room)
            is_filling = False
            groups[-1].append(piece)
            left[-1] -= utf16_length(piece) + 2
    return groups


def _pieces(block: Block, first_room: int, room: int) -> Iterator[str]:
    """The block in pieces, each under a heading that holds even if the others never arrive."""
    rows = block.rows
    if not rows:
        yield block.heading
        return
    about = block.heading.removeprefix(block.name).lstrip(":0123456789- ")
    opening = f"{block.name} {about}, sent in parts; this one has lines"
    overhead = utf16_length(opening) + 20
    left = first_room - overhead
    start = 0
    for end, row in enumerate([*rows, None]):
        left -= utf16_length(row or "") + 1
        if row is None or left < 0:
            numbers = [each.partition("\t")[0] for each in (rows[start], rows[end - 1])]
            yield "\n".join([f"{opening} {numbers[0]} to {numbers[1]}", *rows[start:end]])
            start = end
            left = room - overhead - utf16_length(row or "") - 1


def _rows(path: str, lines: list[str], ranges: list[Range]) -> tuple[list[str], bool]:
    """The numbered lines, and whether they are exactly as in the file."""
    rows = []
    is_exact = True
    for start, end in ranges:
        shown = [
            line if len(line) <= MAX_LINE_CHARS else line[:MAX_LINE_CHARS] + "…"
            for line in redact_lines(lines, start, end, path)
        ]
        is_exact = is_exact and shown == lines[start - 1 : end]
        rows += [f"{number}\t{line}" for number, line in enumerate(shown, start)]
    return rows, is_exact


def _runs(spans: tuple[int, ...]) -> Iterator[Range]:
    """The first and last of each run of neighbours."""
    first = 0
    for index, span in enumerate(spans):
        if index + 1 == len(spans) or spans[index + 1] != span + 1:
            yield spans[first], span
            first = index + 1


def _are_whole(document: Document, symbols: list[int], start: int, end: int) -> bool:
    """Whether the lines hold all of each function or section that they touch."""
    own = [symbol for symbol in map(document.symbol, symbols) if symbol.kind != "class"]
    return bool(own) and all(_lies_within(symbol, start, end) for symbol in own)


def _lies_within(symbol: Symbol, start: int, end: int) -> bool:
    return start <= symbol.line and symbol.end <= end + (symbol.kind == "section")


def _signature_above(document: Document, symbols: list[int], start: int) -> list[Range]:
    """The signature of the function or class that the lines begin in the middle of."""
    symbol: Symbol | None = document.symbol(symbols[0]) if symbols else None
    if symbol is None or symbol.line >= start:
        return []
    return [(symbol.line, min(symbol.body, symbol.line + MAX_SIGNATURE_LINES - 1, start - 1))]


def _outline(document: Document, path: str, name: str, lines: list[str], shown: list[Excerpt]) -> list[Block]:
    """The first lines of the other definitions: as many as fit, the nearest to what is shown first."""

    def distance(line: int) -> int:
        return min(max(each.start - line, line - each.end) for each in shown)

    others = [symbol for symbol in document.all_symbols() if symbol.kind != "constant" and distance(symbol.line) > 0]
    chosen = []
    room = OUTLINE_CHARS - len(name) - 40
    for symbol in sorted(others, key=lambda symbol: distance(symbol.line)):
        entry = f"{symbol.name[:60]} {symbol.line}"
        room -= len(entry) + 2
        if room < 0:
            break
        chosen.append((symbol.line, entry))
    label = "Outline of the rest" if len(chosen) == len(others) else "Outline nearby"
    entries = redact(printable(", ".join(entry for _, entry in sorted(chosen))))
    return [Block(f"{label} of {name}, by line: {entries}")] if chosen else []
