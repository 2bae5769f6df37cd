"""Source to its `Syntax`, by a tree-sitter grammar. docs/contributing.md lists the captures that queries may use."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module, resources

from tree_sitter import Language, Node, Parser, Query, QueryCursor, Range

from ctxrouted.index.syntax.languages import LANGUAGES
from ctxrouted.index.syntax.lines import Lines, runs, whole_lines
from ctxrouted.index.syntax.records import Syntax
from ctxrouted.index.syntax.specs import import_specs
from ctxrouted.index.syntax.symbols import Captures, build_symbols

# Each level of macros inside macros is parsed again.
_MAX_EMBEDDING = 3
# `class CAR_API Meter : Part {` reads as a function unless the macro is taken out.
_EXPORT_MACRO = re.compile(
    rb"(class|struct)(?: +[A-Z][A-Z0-9_]{2,60}(?:\([^()\n]{0,80}\))?){1,3}"
    rb"(?= +(?!final\b)\w+(?: +final)?\s*(?:\{|:[^:]))"
)


@dataclass(frozen=True, slots=True)
class _Grammar:
    language: Language
    query: Query
    depth: int
    prefixes: list[str]  # by pattern, what `#set! prefix` puts before its imports


@dataclass(slots=True)
class _Found:
    definitions: list[tuple[int, Captures]] = field(default_factory=list)
    imports: list[tuple[int, Captures]] = field(default_factory=list)
    nodes: defaultdict[str, list[Node]] = field(default_factory=lambda: defaultdict(list))


def parse_with_grammar(source: bytes, language: str) -> Syntax:
    # The Kotlin grammar can loop forever on a NUL, and on an annotation that ends the file.
    source = source.replace(b"\0", b" ")
    if not source.endswith(b"\n"):
        source += b"\n"
    if language == "cpp":
        source = _EXPORT_MACRO.sub(lambda found: found[1].ljust(len(found[0])), source)
    grammar = _load(language)
    found = _search(source, grammar)
    nodes = found.nodes
    comments = whole_lines(source, nodes["comment"])
    docstrings = whole_lines(source, nodes["docstring"])
    leading = whole_lines(source, nodes["comment"] + nodes["prefix"]) if nodes["prefix"] else comments
    lines = Lines(source, comments - docstrings, leading - docstrings)
    return Syntax(
        symbols=build_symbols(found.definitions, lines),
        references=_references(source, found),
        imports=_imports(source, found, grammar, LANGUAGES[language].layout.separator),
        comments=runs(comments | docstrings),
    )


@cache
def _load(name: str) -> _Grammar:
    row = LANGUAGES[name]
    module, function = row.grammar.split(":")
    language = Language(getattr(import_module(module), function)())
    folder = resources.files("ctxrouted.index.syntax") / "queries"
    query = Query(language, "\n".join((folder / f"{file}.scm").read_text("utf-8") for file in row.queries.split()))
    prefixes = [query.pattern_settings(pattern).get("prefix") or "" for pattern in range(query.pattern_count)]
    return _Grammar(language, query, row.depth, prefixes)


def _search(source: bytes, grammar: _Grammar) -> _Found:
    found = _Found()
    _match(Parser(grammar.language), source, grammar, found)
    for _ in range(_MAX_EMBEDDING):
        for node in found.nodes.pop("embedded", ()):
            if node.end_byte - node.start_byte > 2:
                _match(Parser(grammar.language, included_ranges=[_inside(node)]), source, grammar, found)
    return found


def _match(parser: Parser, source: bytes, grammar: _Grammar, found: _Found) -> None:
    cursor = QueryCursor(grammar.query)
    cursor.set_max_start_depth(grammar.depth)
    nodes = found.nodes
    for match in cursor.matches(parser.parse(source).root_node):
        captures = match[1]
        if "name" in captures:
            found.definitions.append(match)
        elif "import" in captures or "imports" in captures:
            found.imports.append(match)
        else:
            for capture in captures:
                nodes[capture] += captures[capture]


def _inside(node: Node) -> Range:
    """A bracketed node without its brackets."""
    (top, left), (bottom, right) = node.start_point, node.end_point
    return Range((top, left + 1), (bottom, max(right - 1, 0)), node.start_byte + 1, node.end_byte - 1)


def _references(source: bytes, found: _Found) -> list[tuple[str, int]]:
    # Queries capture every type name, which is cheaper than listing the places where one is a use.
    defined = {captures["name"][0].end_byte for _, captures in found.definitions}
    uses: dict[tuple[str, int], None] = {}
    for node in found.nodes["reference"]:
        start, end = node.byte_range
        name = source[start:end].rpartition(b".")[2]  # an Elixir alias is one node
        if name and end not in defined:
            uses[name.decode(errors="replace"), node.start_point[0] + 1] = None
    return sorted(uses, key=lambda use: use[1])


def _imports(source: bytes, found: _Found, grammar: _Grammar, separator: str) -> list[str]:
    ignored = {node.start_byte for node in found.nodes["ignore"]}
    specs: list[tuple[int, str]] = []
    for pattern, captures in found.imports:
        position = (captures.get("import") or captures["imports"])[0].start_byte
        if position not in ignored:
            prefix = grammar.prefixes[pattern]
            specs += [(position, spec) for spec in import_specs(source, captures, prefix, separator)]
    specs.sort(key=lambda found: found[0])
    return list(dict.fromkeys(spec for _, spec in specs))
