"""Files that hold code among other text: components, templates and notebooks.

The code is parsed with all else blanked out, so that it keeps its line numbers.
"""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator

from ctxroute.repo.notebooks import HEADING
from ctxrouted.index.syntax.grammar import parse_with_grammar
from ctxrouted.index.syntax.records import Symbol, Syntax, nested

Extent = tuple[int, int]  # the first byte, and the one after the last

_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_ELEMENT = re.compile(rb"<(script|style)\b((?:\"[^\"]{0,300}\"|[^>\"]){0,300})>(.*?)(?:</\1|\Z)", re.DOTALL)
_FRONT_MATTER = re.compile(rb"\s*---\n(.*?\n)---", re.DOTALL)
_NOT_A_SCRIPT = re.compile(rb"\btype=[\"']?(?![\"']|module|text/(?:java|type)script|application/javascript)")
_ROOT_TEMPLATE = re.compile(rb"^<template\b", re.MULTILINE)
_BLOCK = re.compile(rb"\{%-? *(block|macro) +(\w+)|\{%-? *end(?:block|macro)|@(section)\(['\"](\w+)['\"]\)|@endsection")
_TAG = re.compile(rb"<(?:x-|\.)?([A-Za-z][\w-]{0,80})")
_MARKED_EXPRESSION = (
    rb"\{[{%!][^{}]{0,600}|<%(?!#)(?:[^%]|%(?!>)){0,1000}|\s(?:[:@#]|v-|x-|on)[\w:.-]{1,60}=\"[^\"]{0,600}"
    rb"|(?<!\w)@\w{1,40}[ .(][^\n<]{0,300}"
)
_IN_TEMPLATE = re.compile(_MARKED_EXPRESSION + rb"|^[ \t]*(?:[%.#]?[\w.#-]{1,80})?[=-] [^\n]{1,300}", re.MULTILINE)
_IN_COMPONENT = re.compile(_MARKED_EXPRESSION + rb"|\{[^{}]{1,600}")
# A plain word that is not called is more often a keyword or a local than another file's name.
_NAME = re.compile(rb"'[^'\n]{0,200}'|(?<![\w-])(?:([A-Za-z]\w{0,80})(?=\()|([a-z]{0,40}[A-Z_]\w{1,80}))")
_MAGIC = re.compile(rb"^[ \t]*[%!].*", re.MULTILINE)
_CELL = re.compile(b"^" + HEADING.pattern.encode(), re.MULTILINE)


class _Text:
    def __init__(self, source: bytes) -> None:
        self.source = source
        self._starts = [0, *(found.end() for found in re.finditer(b"\n", source.removesuffix(b"\n")))]

    def line_at(self, offset: int) -> int:
        return bisect(self._starts, offset)

    def only(self, extents: Iterable[Extent]) -> bytes:
        kept = bytearray(self.source.translate(_BLANKS))
        for start, end in extents:
            kept[start:end] = self.source[start:end]
        return bytes(kept)

    def without(self, extents: Iterable[Extent]) -> bytes:
        kept = bytearray(self.source)
        for start, end in extents:
            kept[start:end] = kept[start:end].translate(_BLANKS)
        return bytes(kept)

    def symbol(self, name: str, kind: str, start: int, end: int) -> Symbol:
        first = self.line_at(start)
        return Symbol(name, kind, first, first, first, self.line_at(end - 1), -1, "")


def read_component(source: bytes) -> Syntax:
    """Vue, Svelte or Astro."""
    text = _Text(source)
    elements = list(_ELEMENT.finditer(source))
    scripts = [found.span(3) for found in elements if _is_script(found)]
    scripts += [found.span(1) for found in [_FRONT_MATTER.match(source)] if found]
    has_jsx = any(b"sx" in found[2] for found in elements)
    code = parse_with_grammar(text.only(scripts), "tsx" if has_jsx else "typescript")
    parts = [text.symbol("style", "key", *found.span()) for found in elements if found[1] == b"style"]
    opening = _ROOT_TEMPLATE.search(source)
    if opening and (closing := source.rfind(b"\n</template>")) > opening.start():
        parts.append(text.symbol("template", "key", opening.start(), closing + 2))
    markup = text.without([*scripts, *(found.span() for found in elements)])
    return _joined(code, parts, _names(text, markup, _IN_COMPONENT))


def read_template(source: bytes) -> Syntax:
    """HTML, with the marks of any of the common template languages."""
    text = _Text(source)
    scripts = [found.span(3) for found in _ELEMENT.finditer(source) if _is_script(found)]
    code = parse_with_grammar(text.only(scripts), "javascript") if scripts else Syntax([], [], [], [])
    return _joined(code, list(_blocks(text)), _names(text, source, _IN_TEMPLATE))


def read_notebook(source: bytes) -> Syntax:
    """The text that `cells_of` makes. Code cells are taken to be Python."""
    text = _Text(source)
    headings = list(_CELL.finditer(source))
    cells = list(zip(headings, [*(found.start() for found in headings[1:]), len(source)], strict=False))
    python = text.only((source.find(b"\n", found.end(), end), end) for found, end in cells if found[2] == b"code")
    code = parse_with_grammar(_MAGIC.sub(b"", python), "python")
    return _joined(code, [text.symbol(found[1].decode(), "key", found.start(), end) for found, end in cells], [])


def _is_script(element: re.Match[bytes]) -> bool:
    return element[1] == b"script" and bool(element[3].strip()) and not _NOT_A_SCRIPT.search(element[2])


def _blocks(text: _Text) -> Iterator[Symbol]:
    opened = []
    for found in _BLOCK.finditer(text.source):
        if found.lastindex:
            opened.append(found)
        elif opened:
            opening = opened.pop()
            name = (opening[2] or opening[4]).decode()
            block = text.symbol(name, "function" if opening[1] == b"macro" else "key", opening.start(), found.end())
            yield from [block] if block.kind == "function" or block.end > block.start else []


def _names(text: _Text, markup: bytes, expressions: re.Pattern[bytes]) -> Iterator[tuple[str, int]]:
    """The components that the markup renders, and the names in its expressions."""
    for tag in _TAG.finditer(markup):
        name = tag[1].decode()
        if tag[0].startswith(b"<."):
            yield name, text.line_at(tag.start())
        elif "-" in name or not (name.islower() or name.isupper()):
            yield "".join(word[:1].upper() + word[1:] for word in name.split("-")), text.line_at(tag.start())
    for expression in expressions.finditer(markup):
        for found in _NAME.finditer(markup, *expression.span()):
            if found.lastindex:
                yield found[found.lastindex].decode(), text.line_at(found.start())


def _joined(code: Syntax, parts: list[Symbol], names: Iterable[tuple[str, int]]) -> Syntax:
    references = sorted({*code.references, *names}, key=lambda use: (use[1], use[0]))
    return Syntax(nested([*parts, *code.symbols]), references, code.imports, code.comments)
