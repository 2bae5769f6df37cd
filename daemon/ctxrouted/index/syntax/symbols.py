"""Matched definitions to a nested, ordered list of symbols."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from ctxrouted.index.syntax.lines import Lines
from ctxrouted.index.syntax.records import Symbol

Captures = dict[str, list[Node]]

_KINDS = {"function": "function", "class": "class", "constant": "constant", "prototype": "function", "key": "key"}
# Inside a function these are its locals. C++ `Lock lock(mutex);` reads as a prototype.
_NEVER_LOCAL = ("constant", "prototype")
# A test's title can be a paragraph.
_MAX_NAME = 120
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>")


@dataclass(slots=True)
class _Definition:
    first_byte: int
    last_byte: int
    role: str
    node: Node
    captures: Captures


def build_symbols(matches: list[tuple[int, Captures]], lines: Lines) -> list[Symbol]:
    symbols: list[Symbol] = []
    enclosing: list[tuple[int, int]] = []  # last byte and index of each symbol that is still open
    latest: dict[int, int] = {}  # by parent, its last child so far
    for definition in _definitions(matches):
        while enclosing and enclosing[-1][0] < definition.last_byte:
            enclosing.pop()
        parent = enclosing[-1][1] if enclosing else -1
        outer = symbols[parent] if enclosing else None
        if outer and outer.kind != "class" and definition.role in _NEVER_LOCAL:
            continue
        sibling = symbols[latest[parent]] if parent in latest else None
        floor = sibling.end + 1 if sibling else outer.line + 1 if outer else 1
        symbol = _symbol(definition, lines, parent, floor)
        is_leaf = symbol.kind == "key" and symbol.end == symbol.line
        if is_leaf or not symbol.name or (outer and symbol.end > outer.end):
            continue
        if sibling and "clause" in definition.captures and sibling.name == symbol.name:
            symbols[latest[parent]] = _joined(sibling, symbol)
        else:
            latest[parent] = len(symbols)
            symbols.append(symbol)
        enclosing.append((definition.last_byte, latest[parent]))
    return _in_line_order(symbols)


def _definitions(matches: list[tuple[int, Captures]]) -> list[_Definition]:
    """One definition for each name and node, outermost first. Of competing patterns the earliest wins."""
    by_name: dict[int, _Definition] = {}
    for _, captures in sorted(matches, key=lambda match: match[0]):
        position = captures["name"][0].end_byte
        if position not in by_name:
            for role in _KINDS:
                if role in captures:
                    node = captures[role][0]
                    by_name[position] = _Definition(node.start_byte, node.end_byte, role, node, captures)
                    break
    by_node = {(found.first_byte, -found.last_byte): found for found in reversed(by_name.values())}
    return [by_node[extent] for extent in sorted(by_node)]


def _symbol(definition: _Definition, lines: Lines, parent: int, floor: int) -> Symbol:
    node, captures, kind = definition.node, definition.captures, _KINDS[definition.role]
    name, owner = _names(captures, lines.source)
    line = captures["name"][0].start_point[0] + 1
    start = lines.climb(node.start_point[0] + 1, floor)
    end = lines.end_of(node, line)
    body = line
    if line < end:
        if block := captures["body"][0] if "body" in captures else node.child_by_field_name("body"):
            body = min(lines.before_body(block, line), end)
        elif kind == "function":
            body = end  # abstract, so all of it is signature
    return Symbol(name, kind, start, line, body, end, parent, owner)


def _names(captures: Captures, source: bytes) -> tuple[str, str]:
    """The bare name and the owner."""
    name = _text(captures["name"][0], source)
    if "qualified" in captures:
        scope, _, name = name.replace(".", "::").rpartition("::")
        return name.strip(), _TYPE_ARGUMENTS.sub("", scope).rpartition("::")[2].strip()
    return name, _text(captures["owner"][0], source) if "owner" in captures else ""


def _text(node: Node, source: bytes) -> str:
    text = source[node.start_byte : node.end_byte].decode(errors="replace")
    if not text.isidentifier():
        if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'`":
            text = text[1:-1]
        text = " ".join(text.split())
    return text[:_MAX_NAME]


def _joined(first: Symbol, clause: Symbol) -> Symbol:
    kind = "function" if clause.kind == "function" else first.kind
    return first._replace(kind=kind, end=max(first.end, clause.end))


def _in_line_order(symbols: list[Symbol]) -> list[Symbol]:
    """Byte order is line order, except where definitions share a line."""
    keys = [(symbol.start, -symbol.end) for symbol in symbols]
    if keys == sorted(keys):
        return symbols
    order = sorted(range(len(symbols)), key=keys.__getitem__)
    moved = {old: new for new, old in enumerate(order)} | {-1: -1}
    return [symbols[old]._replace(parent=moved[symbols[old].parent]) for old in order]
