"""What the index knows of one file's content. It holds no source text, only names and hashes."""

from dataclasses import dataclass
from enum import IntEnum, IntFlag
from typing import Any

import msgspec
import numpy as np

from ctxrouted.arrays import Ints
from ctxrouted.index.keys import FIELD_SHIFT, Field
from ctxrouted.index.syntax.records import Symbol

KINDS = ("function", "class", "constant", "section", "key")


class Line(IntFlag):
    COMMENT = 2
    BRANCH = 4
    SIGNATURE = 8


class SpanColumn(IntEnum):
    START = 0
    END = 1  # without the blank lines that lie before the next span
    SYMBOL = 2  # the innermost symbol that holds the span, counted from 1; 0 for none
    CHARS = 3  # as sent, with line numbers
    TERMS = 4
    BRANCHES = 5
    COMMENTS = 6


class SymbolColumn(IntEnum):
    KIND = 0
    START = 1
    LINE = 2
    BODY = 3
    END = 4
    PARENT = 5  # counted from 1; 0 for none
    TERMS = 6  # of its name
    UNDERSCORES = 7  # that its name begins with


@dataclass(frozen=True, slots=True, eq=False)
class Document:
    keys: Ints  # sorted
    offsets: Ints  # keys[i] occurs on lines[offsets[i]:offsets[i + 1]]
    lines: Ints  # counted from 0
    flags: Ints  # a `Line` for each line
    spans: Ints  # a row of `SpanColumn`s for each; in order, and together they cover the file
    symbols: Ints  # a row of `SymbolColumn`s for each
    names: str  # a line for each symbol: its name, a tab, its owner
    imports: str  # a line for each

    @property
    def chars(self) -> int:
        """Its size as sent."""
        return int(self.spans[:, SpanColumn.CHARS].sum())

    def lines_of(self, key: int) -> Ints:
        first, last = self.offsets[self.keys.searchsorted(np.array([key, key + 1], np.uint32))]
        return self.lines[first:last]

    def keys_in(self, first: Field, last: Field) -> Ints:
        """The keys of these fields and of those between them."""
        fields = self.keys >> FIELD_SHIFT
        kept: Ints = self.keys[(fields >= first) & (fields <= last)]
        return kept

    def spans_within(self, first: int, last: int) -> list[int]:
        """The indexes of the spans that hold any of these lines."""
        starts, ends = self.spans[:, : SpanColumn.SYMBOL].astype(np.int64).T
        return list(np.flatnonzero((starts <= last) & (ends >= first)).tolist())

    def symbol(self, index: int) -> Symbol:
        return _symbol(self.symbols[index].tolist(), self.names.split("\n", index + 1)[index])

    def all_symbols(self) -> list[Symbol]:
        return list(map(_symbol, self.symbols.tolist(), self.names.split("\n")))

    def qualified_name(self, index: int) -> str:
        """The name with that of the symbol around it, such as `Session.validate`."""
        symbol = self.symbol(index)
        outer = symbol.owner or (self.symbol(symbol.parent).name if symbol.parent >= 0 else "")
        return f"{outer}.{symbol.name}" if outer else symbol.name

    def encode(self) -> bytes:
        arrays = (self.keys, self.offsets, self.lines, self.flags, self.spans, self.symbols)
        packed = [
            array.astype(kind, copy=False).tobytes()
            for array, kind in zip(arrays, _types(len(self.lines)), strict=True)
        ]
        return msgspec.msgpack.encode((packed, self.names, self.imports))

    @staticmethod
    def decode(data: bytes) -> "Document":
        packed, names, imports = _DECODER.decode(data)
        keys, offsets, lines, flags, spans, symbols = map(np.frombuffer, packed, _types(len(packed[2]) // 2))
        tables = spans.reshape(-1, len(SpanColumn)), symbols.reshape(-1, len(SymbolColumn))
        return Document(keys, offsets, lines, flags, *tables, names, imports)


def _symbol(row: list[int], names: str) -> Symbol:
    kind, start, line, body, end, parent = row[: SymbolColumn.TERMS]
    name, _, owner = names.partition("\t")
    return Symbol(name, KINDS[kind], start, line, body, end, parent - 1, owner)


def _types(occurrences: int) -> tuple[type[np.integer[Any]], ...]:
    return np.uint32, np.uint16 if occurrences <= 0xFFFF else np.uint32, np.uint16, np.uint8, np.uint16, np.uint16


_DECODER = msgspec.msgpack.Decoder(tuple[list[bytes], str, str])
