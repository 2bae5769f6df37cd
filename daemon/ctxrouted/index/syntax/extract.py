"""One file's source to its `Syntax`, by the reader that its language needs."""

from ctxrouted.index.syntax.blocks import read_dart, read_schema
from ctxrouted.index.syntax.embedded import read_component, read_notebook, read_template
from ctxrouted.index.syntax.grammar import parse_with_grammar
from ctxrouted.index.syntax.records import Syntax

_WITHOUT_GRAMMAR = {
    "component": read_component,
    "template": read_template,
    "notebook": read_notebook,
    "dart": read_dart,
    "schema": read_schema,
}


def extract(source: bytes, language: str) -> Syntax:
    """Parse UTF-8 text that has no BOM and "\\n" line ends. Broken code yields what can still be read."""
    read = _WITHOUT_GRAMMAR.get(language)
    return read(source) if read else parse_with_grammar(source, language)
