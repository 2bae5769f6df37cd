"""A file's bytes to its `Document`. This runs in the worker processes."""

import numpy as np

from ctxroute.privacy.redact import redact
from ctxroute.repo.file_types import CODE_LANGUAGES
from ctxroute.repo.sources import decode, split_lines
from ctxrouted.arrays import Ints, run_starts
from ctxrouted.index.document import KINDS, Document, Line, SpanColumn, SymbolColumn
from ctxrouted.index.headings import PROSE, sections
from ctxrouted.index.keys import Field, in_field, keys_of
from ctxrouted.index.spans import Cut, cut
from ctxrouted.index.strings import strings_in
from ctxrouted.index.syntax.extract import extract
from ctxrouted.index.syntax.records import Symbol, Syntax
from ctxrouted.index.tokens import tokenise

MAX_NAME_CHARS = 120
MAX_SYMBOLS = 20_000
LINE_OVERHEAD = 5  # the number, the tab and the line end


def parse(data: bytes, language: str) -> Document:
    """`language` is a language's name, `PROSE`, or empty for plain text."""
    text = decode(data)
    source, lines = text.encode(), split_lines(text)
    if language in ("", PROSE):
        syntax = Syntax(sections(lines) if language else [], [], [], [])
    else:
        syntax = extract(source, language)
    symbols = [_storable(symbol, len(lines)) for symbol in syntax.symbols[:MAX_SYMBOLS]]
    hashes, term_lines, branch_lines = tokenise(source)
    flags = _flags(lines, syntax, symbols, branch_lines)
    strings = strings_in(text, syntax.imports) if language in CODE_LANGUAGES else []
    name_hashes, name_owners, _ = tokenise("\n".join(symbol.name for symbol in symbols).encode())
    return Document(
        *_occurrences((hashes, term_lines), (name_hashes, name_owners), symbols, syntax, strings, len(lines)),
        flags,
        _span_table(lines, cut(lines, symbols, syntax.comments), flags, term_lines),
        _symbol_table(symbols, np.bincount(name_owners, minlength=len(symbols))),
        "\n".join(f"{symbol.name}\t{symbol.owner}" for symbol in symbols),
        "\n".join(spec for spec in dict.fromkeys(syntax.imports) if "://" not in spec and "\n" not in spec),
    )


def _storable(symbol: Symbol, line_count: int) -> Symbol:
    if symbol.end > line_count:  # a node may end on the empty line after the last line end
        start, line, body, end = (min(at, line_count) for at in (symbol.start, symbol.line, symbol.body, symbol.end))
        symbol = symbol._replace(start=start, line=line, body=body, end=end)
    if symbol.name.isidentifier() and len(symbol.name) < 30 and (not symbol.owner or symbol.owner.isidentifier()):
        return symbol
    # A heading or a test's title is free text, which may hold a secret.
    name, owner = (
        " ".join(redact(text).split())[:MAX_NAME_CHARS] if text else "" for text in (symbol.name, symbol.owner)
    )
    return symbol._replace(name=name, owner=owner)


def _flags(lines: list[str], syntax: Syntax, symbols: list[Symbol], branch_lines: Ints) -> Ints:
    flags = np.zeros(len(lines), np.uint8)
    flags[branch_lines] = Line.BRANCH.value
    for symbol in symbols:
        if symbol.kind != "constant":
            flags[symbol.line - 1 : symbol.body] = Line.SIGNATURE.value
    for start, end in syntax.comments:
        flags[start - 1 : end] = Line.COMMENT.value
    return flags


def _occurrences(
    terms: tuple[Ints, Ints],
    names: tuple[Ints, Ints],
    symbols: list[Symbol],
    syntax: Syntax,
    strings: list[tuple[str, int]],
    line_count: int,
) -> tuple[Ints, Ints, Ints]:
    name_hashes, name_owners = names
    symbol_lines = np.array([symbol.line - 1 for symbol in symbols], np.int64)
    keys = [terms[0], in_field(Field.NAME, name_hashes)]
    line_arrays = [terms[1], symbol_lines[name_owners]]
    defined = [(symbol.name, symbol.line) for symbol in symbols if symbol.kind != "key"]
    for field, places in ((Field.DEFINES, defined), (Field.REFERS, syntax.references), (Field.STRING, strings)):
        keys.append(keys_of(field, (text for text, _ in places)))
        line_arrays.append(np.array([line - 1 for _, line in places], np.int64).clip(max=line_count - 1))
    lines = np.concatenate(line_arrays)
    packed = np.sort(np.concatenate(keys).astype(np.int64) << 16 | lines)
    packed = packed[run_starts(packed)]
    starts = run_starts(packed >> 16)
    return packed[starts] >> 16, np.append(starts, len(packed)), packed & 0xFFFF


def _span_table(lines: list[str], spans: list[Cut], flags: Ints, term_lines: Ints) -> Ints:
    cuts = np.array(spans or [(1, 1, -1)])
    per_line = np.zeros((4, len(lines) + 1), np.int64)
    per_line[:, 1:] = (
        np.fromiter(map(len, lines), np.int64, len(lines)) + LINE_OVERHEAD,
        np.bincount(term_lines, minlength=len(lines)),
        flags == Line.BRANCH.value,
        flags == Line.COMMENT.value,
    )
    before = per_line.cumsum(axis=1)
    table = np.column_stack([cuts, (before[:, cuts[:, 1]] - before[:, cuts[:, 0] - 1]).T])
    table[:, SpanColumn.SYMBOL] += 1
    return table.clip(max=0xFFFF)


def _symbol_table(symbols: list[Symbol], name_terms: Ints) -> Ints:
    rows = [
        (KINDS.index(kind), start, line, body, end, parent + 1, terms, len(name) - len(name.lstrip("_")))
        for (name, kind, start, line, body, end, parent, _), terms in zip(symbols, name_terms.tolist(), strict=True)
    ]
    return np.array(rows, np.uint16).reshape(-1, len(SymbolColumn))
