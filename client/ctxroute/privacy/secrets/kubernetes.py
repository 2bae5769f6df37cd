"""The data of a Kubernetes Secret, in YAML or JSON, where every value is secret whatever its key."""

from collections.abc import Iterator

from ctxroute.privacy.secrets.scan import FILLED_LINE, Range, indent, regex
from ctxroute.privacy.secrets.values import is_placeholder

_KIND = r"""(?m)kind\\?["']?: ?\\?["']?Secret(?:\\?["']|[ \t\r]*$|,)"""
_DATA_KEYS = ("data:", "stringData:")
_BRACED_DATA = r"""\b(?:data|stringData)\\?["']?: ?\{(?!\{)((?>(?:"[^"\n]*"|[^{}"])*))"""
_BRACED_VALUE = r""":\s*+(?:\\"(.*?)\\"|"((?:\\.|[^"\\\n])*)"|'([^'\n]*)'|([^\s,"']+))"""


def find_secret_data(text: str) -> Iterator[Range]:
    """The values under `data` and `stringData` in each document that holds a Secret."""
    offset = 0
    for document in text.split("\n---"):
        if regex(_KIND).search(document):
            for start, end in (*_indented_data(document), *_braced_data(document)):
                if not is_placeholder(document[start:end].strip("\"'")):
                    yield offset + start, offset + end
        offset += len(document) + len("\n---")


def kind_line(lines: list[str], indexes: range) -> list[str]:
    """The `kind: Secret` line, if one comes before the document ends."""
    for index in indexes:
        if lines[index].startswith("---"):
            break
        if "Secret" in lines[index] and regex(_KIND).search(lines[index]):
            return [lines[index]]
    return []


def _indented_data(document: str) -> Iterator[Range]:
    depth = key_depth = None
    for found in regex(FILLED_LINE).finditer(document):
        line = found[0]
        if line.lstrip().startswith(("#", "{{")):
            continue
        if depth is None or indent(line) <= depth:
            depth = indent(line) if line.strip() in _DATA_KEYS else None
            key_depth = None
            continue
        key_depth = key_depth or indent(line)
        value = line.partition(": ")[2].lstrip() if indent(line) <= key_depth else line.lstrip()
        yield found.end() - len(value), found.end()


def _braced_data(document: str) -> Iterator[Range]:
    for data in regex(_BRACED_DATA).finditer(document):
        for value in regex(_BRACED_VALUE).finditer(document, *data.span(1)):
            yield value.span(value.lastindex or 0)
