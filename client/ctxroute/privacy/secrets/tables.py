"""The cells under a secret's name: in CSV, in Markdown, in a database's output and in SQL's `INSERT`."""

from collections.abc import Iterator

from ctxroute.privacy.secrets.scan import Range, regex
from ctxroute.privacy.secrets.uses import HINTS, Use
from ctxroute.privacy.secrets.values import Suspicion, is_secret, stands_out, suspicion

_DELIMITERS = "|\t,;"
_RULER = " \t\r\n|+-:="
_INSERT = r"(?i)insert into [^\s(]{1,100} ?\(([^()]{1,2000})\)\s*+values"
_TUPLE = r"\s*+,?\s*+\(((?>(?:'[^']*'|[^'()]|\([^()]*\))*))\)"


def find_cells(text: str, uses: list[Use]) -> Iterator[Range]:
    """The secret cells of each table whose header holds one of `uses`."""
    done = 0
    for use in uses:
        if use.end < done or use.level < Suspicion.FAIR:
            continue
        if text[use.end : use.end + 40].lstrip("\"'`* ")[:1] not in f"{_DELIMITERS}\r\n":
            continue
        start = text.rfind("\n", 0, use.end) + 1
        done = _line_end(text, use.end)
        delimiter = max(_DELIMITERS, key=text[start:done].count)
        above = text[text.rfind("\n", 0, max(0, start - 1)) + 1 : start]
        if above.count(delimiter) != text.count(delimiter, start, done) and _is_header(text, start, done, delimiter):
            rows = list(_rows(text, start, delimiter))
            yield from _secret_cells(text, rows, delimiter)
            done = rows[-1][1] if rows else done


def find_inserted(text: str) -> Iterator[Range]:
    """The secret values of each `INSERT` that names its columns."""
    for statement in regex(_INSERT).finditer(text):
        names = [name.strip()[-80:] for name in statement[1].split(",")]
        position = statement.end()
        while row := regex(_TUPLE).match(text, position, position + 4000):
            cells = _cells(text, *row.span(1), ",")
            for name, (start, end) in zip(names, cells, strict=False):
                level = suspicion(name)
                if level and text[start - 1] in "'\"" and is_secret(text[start:end], name, level):
                    yield start, end
            position = row.end()


def header_lines(lines: list[str], begin: int, row: int) -> list[str]:
    """The start of the table that holds line `row`, if it lies before line `begin` and names a secret."""
    delimiter = max(_DELIMITERS, key=lines[row].count)
    top = row
    while top > 0 and not lines[top].lstrip().startswith(("INSERT", "insert")):
        above = lines[top - 1]
        if delimiter not in above and not _is_ruler(above) and above.strip().upper() != "VALUES":
            break
        top -= 1
    header = lines[top : min(top + 2, begin)]
    return header if header and any(hint in header[0].lower() for hint in HINTS) else []


def _is_header(text: str, start: int, end: int, delimiter: str) -> bool:
    if _is_ruler(text[end + 1 : _line_end(text, end + 1)]):
        return True
    return delimiter != "|" and bool(regex(r"""\ufeff?[\w",][\w "\t,;.()/#-]*+\r?$""").match(text[start:end]))


def _rows(text: str, start: int, delimiter: str) -> Iterator[Range]:
    """The lines from `start` on, as far as they belong to a table."""
    while start < len(text):
        end = _line_end(text, start)
        if delimiter not in text[start:end] and not _is_ruler(text[start:end]):
            return
        yield start, end
        start = end + 1


def _secret_cells(text: str, rows: list[Range], delimiter: str) -> Iterator[Range]:
    if len(rows) < 2:
        return
    names = [text[start:end] for start, end in _cells(text, *rows[0], delimiter)]
    levels = [suspicion(name[-80:]) for name in names]
    # Prose and code put a space after a comma, and a table in a document may list secrets by name.
    certain = delimiter != "|" and f"{delimiter} " not in text[slice(*rows[0])]
    for row in rows[1:]:
        for name, level, (start, end) in zip(names, levels, _cells(text, *row, delimiter), strict=False):
            value = text[start:end]
            if level and is_secret(value, name[-80:], level) and (certain or stands_out(value)):
                yield start, end


def _cells(text: str, start: int, end: int, delimiter: str) -> list[Range]:
    """Each cell of a row, without its quotes and the space around it."""
    cell = regex(
        rf""" *+(?:"((?:[^"]|"")*)"|'((?:[^']|'')*)'|`([^`]*)`|([^{delimiter}]*[^\s{delimiter}]|))"""
        rf"""[^\S{delimiter}]*+(?:[{delimiter}]|\Z)"""
    )
    return [found.span(found.lastindex or 0) for found in cell.finditer(text, start, end)]


def _is_ruler(line: str) -> bool:
    return "--" in line and not line.strip(_RULER)


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return end if end >= 0 else len(text)
