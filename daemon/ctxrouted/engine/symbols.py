"""A file's outline, and the places where a name is defined and used."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from ctxroute.privacy.redact import redact
from ctxroute.text.wrapper import printable
from ctxrouted.engine.view import View
from ctxrouted.index.keys import Field, keys_of
from ctxrouted.index.loader import File

MAX_REFERENCES = 200
MAX_SIGNATURE_LINES = 4


@dataclass(frozen=True)
class Reference:
    path: str
    line: int
    kind: str  # "definition" or "use"
    text: str


def outline(view: View, path: str) -> str:
    """The file's signatures, with their line numbers."""
    file = view.require(path)
    numbers: list[int] = []
    for symbol in file.document.all_symbols():
        if symbol.kind != "constant" or symbol.parent < 0:
            numbers += range(symbol.line, min(symbol.body + 1, symbol.line + MAX_SIGNATURE_LINES))
    return "\n".join([heading(file), *view.numbered(file, numbers)])


def references(view: View, symbol: str) -> list[Reference]:
    """The definitions and then the uses, by name alone: `Cart.total` finds every `total`."""
    name = symbol.replace("::", ".").removesuffix("()").rpartition(".")[2]
    return list(islice(_references(view, name), MAX_REFERENCES))


def heading(file: File) -> str:
    return redact(printable(file.path))


def _references(view: View, name: str) -> Iterator[Reference]:
    for kind, field in (("definition", Field.DEFINES), ("use", Field.REFERS)):
        (key,) = keys_of(field, [name]).tolist()
        for file in view.holders(field, name):
            for row in view.numbered(file, (file.document.lines_of(key) + 1).tolist()):
                number, _, text = row.partition("\t")
                if name in text:
                    yield Reference(file.path, int(number), kind, text.strip())
