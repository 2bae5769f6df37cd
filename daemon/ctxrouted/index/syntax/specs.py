"""A matched import statement to the text of what it imports."""

import re

from tree_sitter import Node

from ctxrouted.index.syntax.symbols import Captures

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_KEYWORDS = re.compile(r"^\s*(?:(?:import|use|static|function|const)\s+)+")
_PUNCTUATION = re.compile(r"([{},;])")
_WHOLE_MODULE = ("*", "_", "self", "given")
# Longer than any real path, and it bounds the work on deeply nested lists.
_MAX_LENGTH = 500


def import_specs(source: bytes, captures: Captures, prefix: str, separator: str) -> list[str]:
    if "imports" in captures:
        return _expand(_text(captures["imports"][0], source), separator)
    spec = _text(captures["import"][0], source).strip("\"'`")
    if not spec or "\n" in spec or len(spec) > _MAX_LENGTH:
        return []
    if "from" in captures:
        module = _text(captures["from"][0], source)
        return [module + spec if module.endswith(separator) else module + separator + spec]
    return [spec if spec.startswith(("./", "../")) else prefix + spec]


def _text(node: Node, source: bytes) -> str:
    return source[node.start_byte : node.end_byte].decode(errors="replace")


def _expand(tree: str, separator: str) -> list[str]:
    """`a::{self, b::{c, d as e}, f::*}` is `a`, `a::b::c`, `a::b::d` and `a::f`."""
    pieces = _PUNCTUATION.split(_COMMENT.sub("", tree) + ";")
    prefixes = [""]
    specs = []
    for piece, mark in zip(pieces[::2], pieces[1::2], strict=False):
        words = _KEYWORDS.sub("", piece).replace("=>", " ").split()
        path = (prefixes[-1] + words[0] if words else prefixes[-1])[:_MAX_LENGTH]
        if mark == "{":
            prefixes.append(path)
        elif words:
            module, _, last = path.rpartition(separator)
            specs.append((module if last in _WHOLE_MODULE else path).removeprefix(separator))
        if mark == "}" and len(prefixes) > 1:
            prefixes.pop()
    return [spec for spec in specs if spec]
