"""One file's source to its `Syntax`."""

from ctxrouted.index.syntax.records import Syntax


def extract(source: bytes, language: str) -> Syntax:
    """Parse UTF-8 text that has no BOM and "\\n" line ends."""
    return Syntax([], [], [], [])
