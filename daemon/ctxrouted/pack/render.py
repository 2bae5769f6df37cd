"""The planned parts as text, from lines that have just been read from the disk."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ctxroute.privacy.redact import redact, redact_lines
from ctxroute.text.wrapper import place, printable
from ctxrouted.index.document import Document
from ctxrouted.index.syntax.records import Symbol
from ctxrouted.pack.plan import Part
from ctxrouted.rank.ranking import RankedSpan

MAX_LINE_CHARS = 1500
MAX_SIGNATURE_LINES = 4
BRIDGED_LINES = 2  # a gap this small costs less than the header that would follow it
MAX_NAMES = 3

Range = tuple[int, int]


@dataclass(frozen=True)
class Excerpt:
    path: str
    start: int
    end: int


def render(parts: list[Part], sources: Mapping[str, list[str]], prefix: str = "") -> tuple[list[str], list[Excerpt]]:
    """The blocks of the reply, and the code that they show. `prefix` leads from the agent's folder to the project."""
    blocks, excerpts = [], []
    for part in parts:
        path = part.file.path
        for group in _groups(part.code):
            shown = _with_signature(part.file.document, group)
            header = (
                f"{place(prefix + path, group[0].start, group[-1].end)} {_names(part.file.document, group)}".rstrip()
            )
            blocks.append("\n".join([redact(header), *numbered(path, sources[path], shown)]))
            excerpts += [Excerpt(path, *lines) for lines in shown]
    for part in parts:
        if part.outline:
            path = part.file.path
            lines = numbered(path, sources[path], _signatures(part.file.document, part.outline))
            blocks.append("\n".join([f"{redact(printable(prefix + path))} (outline)", *lines]))
    label = "Also related" if blocks else "Related"
    if pointers := [place(prefix + p.file.path, p.pointer.start, p.pointer.end) for p in parts if p.pointer]:
        blocks.append(f"{label}: " + ", ".join(map(redact, pointers)))
    return blocks, excerpts


def _groups(spans: list[RankedSpan]) -> list[list[RankedSpan]]:
    groups: list[list[RankedSpan]] = []
    for span in sorted(spans, key=lambda span: span.start):
        if groups and span.start - groups[-1][-1].end - 1 <= BRIDGED_LINES:
            groups[-1].append(span)
        else:
            groups.append([span])
    return groups


def _with_signature(document: Document, group: list[RankedSpan]) -> list[Range]:
    """The group's lines, after the signature of the function that they begin in the middle of."""
    start, end = group[0].start, group[-1].end
    symbol = document.symbol(group[0].symbol) if group[0].symbol >= 0 else None
    if symbol is None or symbol.line >= start:
        return [(start, end)]
    return [(symbol.line, min(_signature(symbol)[1], start - 1)), (start, end)]


def _signatures(document: Document, spans: list[RankedSpan]) -> list[Range]:
    symbols = [document.symbol(span.symbol) for span in spans]
    symbols += [document.symbol(symbol.parent) for symbol in symbols if symbol.parent >= 0]
    lines = {line for start, end in map(_signature, symbols) for line in range(start, end + 1)}
    return [(line, line) for line in sorted(lines)]


def _signature(symbol: Symbol) -> Range:
    return symbol.line, min(symbol.body, symbol.line + MAX_SIGNATURE_LINES - 1)


def _names(document: Document, group: list[RankedSpan]) -> str:
    indexes = dict.fromkeys(span.symbol for span in group if span.symbol >= 0)
    return printable(", ".join(document.qualified_name(index) for index in list(indexes)[:MAX_NAMES]))


def numbered(path: str, lines: list[str], ranges: list[Range]) -> Iterator[str]:
    for start, end in ranges:
        for number, line in enumerate(redact_lines(lines, start, end, path), start):
            yield f"{number}\t{line if len(line) <= MAX_LINE_CHARS else line[:MAX_LINE_CHARS] + '…'}"
