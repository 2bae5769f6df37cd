"""The data of a Kubernetes Secret, where every value is secret whatever its key."""

from collections.abc import Iterator

from ctxroute.privacy.secrets.scan import FILLED_LINE, Range, indent, regex
from ctxroute.privacy.secrets.values import is_placeholder

KIND = r"""(?m)^ *kind: ["']?Secret["']?[ \t\r]*$"""
DATA_KEYS = ("data:", "stringData:")


def find_secret_data(text: str) -> Iterator[Range]:
    if "Secret" not in text or "kind: " not in text:
        return
    start = 0
    for document in text.split("\n---"):
        if regex(KIND).search(document):
            yield from ((start + begin, start + end) for begin, end in _data(document))
        start += len(document) + len("\n---")


def _data(document: str) -> Iterator[Range]:
    depth = key_depth = None
    for found in regex(FILLED_LINE).finditer(document):
        line = found[0]
        if line.lstrip().startswith(("#", "{{")):
            continue
        if depth is None or indent(line) <= depth:
            depth, key_depth = indent(line) if line.strip() in DATA_KEYS else None, None
            continue
        key_depth = key_depth or indent(line)
        value = line.partition(": ")[2].lstrip() if indent(line) <= key_depth else line.lstrip()
        if not is_placeholder(value.strip("\"'")):
            yield found.end() - len(value), found.end()
