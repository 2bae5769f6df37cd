"""What grep and its kin print."""

import re
from collections.abc import Iterator

MAX_LINES = 300
MAX_PATH_CHARS = 400

_HIT = re.compile(r"(?:(.+?):)??(\d{1,9}):")
_CONTEXT_ROW = re.compile(r"(?:[^\s:]{1,300}-)?\d{1,9}-(?![^\s:]{0,300}:\d)")
_ROW_PREFIX = re.compile(r"^(?:[^\s:]{1,300}?[:-])??\d{1,9}[:-]", re.MULTILINE)


def hits_in(output: str) -> Iterator[tuple[str, int]]:
    """What may be the file's name and the line's number, for each of the first hits. Either may be missing."""
    for line in _first_lines(output):
        head = line[:MAX_PATH_CHARS]
        if hit := _HIT.match(head):
            yield hit[1] or "", int(hit[2])
        elif head[:1].strip():
            yield head.partition(":")[0].strip(), 0


def code_in(output: str) -> str:
    """The text without paths and numbers, if it has the lines around the hits. It then shows code as a read does."""
    return _ROW_PREFIX.sub("", output) if any(map(_CONTEXT_ROW.match, _first_lines(output))) else ""


def _first_lines(output: str) -> list[str]:
    return output.split("\n", MAX_LINES)[:MAX_LINES]
