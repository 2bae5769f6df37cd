"""A file's outline."""

from ctxroute.privacy.redact import redact
from ctxroute.repo.sources import ILLEGIBLE
from ctxroute.text.wrapper import printable
from ctxrouted.engine.view import View
from ctxrouted.index.loader import File

MAX_SIGNATURE_LINES = 4


def outline(view: View, path: str) -> str:
    """The file's signatures, with their line numbers."""
    file = view.require(path)
    numbers: list[int] = []
    for symbol in file.document.all_symbols():
        if symbol.kind != "constant" or symbol.parent < 0:
            numbers += range(symbol.line, min(symbol.body + 1, symbol.line + MAX_SIGNATURE_LINES))
    return "\n".join([heading(file), *view.numbered(file, numbers)])


def heading(file: File) -> str:
    return redact(printable(file.path)) + ("" if file.is_legible else f" (not shown: {ILLEGIBLE})")
