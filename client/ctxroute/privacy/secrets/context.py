"""The lines outside an excerpt that decide what is secret inside it. Rare finders are imported late, for speed."""

from ctxroute.privacy.secrets import private_keys
from ctxroute.privacy.secrets.scan import RECORD_LINES, Notation, indent, notation_of
from ctxroute.privacy.secrets.uses import HINTS

# Lines read before an excerpt, for a name whose value follows it, and after, for a closing tag.
LINES_BEFORE = 8
LINES_AFTER = 2
# Lines searched for the start of a key or a long string. An 8192-bit RSA key has 100.
LINES_SEARCHED = 200

_DATA_KEYS = ("data:", "Data:", 'data": {', 'Data": {')


def context_lines(lines: list[str], start: int, end: int, path: str) -> tuple[list[str], list[str]]:
    """The lines to read before and after `lines[start:end]`."""
    head = "".join(lines[start : min(end, start + RECORD_LINES)])
    has_field = "alue" in head or "efault" in head or "<string>" in head
    begin = _context_start(lines, start, RECORD_LINES if has_field else LINES_BEFORE)
    before = _outer_lines(lines, begin, start, path) + lines[begin:start]
    after = lines[end : end + LINES_AFTER]
    if notation_of(path) is not Notation.SOURCE and _holds_data(before + lines[start:end]):
        from ctxroute.privacy.secrets.kubernetes import kind_line

        before = kind_line(lines, range(start - 1, -1, -1)) + before
        after = kind_line(lines, range(end, len(lines))) or after
    return before, after


def _holds_data(lines: list[str]) -> bool:
    """Whether a line may open the data of a Kubernetes Secret."""
    text = "".join(lines).replace("metadata", "")
    return "ata" in text and any(key in text for key in _DATA_KEYS)


def _context_start(lines: list[str], start: int, reach: int) -> int:
    """Where to start reading, to know whether line `start`, counted from 0, is inside a secret."""
    begin = max(0, start - reach)
    while begin > 0 and private_keys.looks_like_key_material(lines[begin]):
        begin -= 1
    return _opening(lines, begin)


def _opening(lines: list[str], begin: int) -> int:
    """The nearest line before `begin` that opens a key or a secret's long string, or else `begin`."""
    floor = max(0, begin - LINES_SEARCHED)
    earlier = lines[floor:begin]
    text = "\0".join(earlier)
    found = begin
    for opener in (private_keys.HINT, '"""', "'''", "`", "= (", "= ["):
        # One character is found many times faster than several.
        position = text.rfind(opener) if opener[0] in text else -1
        if position < 0:
            continue
        index = min(text.count("\0", 0, position), len(earlier) - 1)
        lead = earlier[index].rpartition(opener)[0][-40:].lower()
        if opener == private_keys.HINT or any(hint in lead for hint in HINTS):
            found = min(found, floor + index)
    return max(0, found - LINES_BEFORE) if found < begin else begin


def _outer_lines(lines: list[str], begin: int, start: int, path: str) -> list[str]:
    """The lines before `begin` that say what line `start` is: its table's header, or the keys that it stands under."""
    if begin == 0 or notation_of(path) not in (Notation.YAML, Notation.TEXT):
        return []
    if path.lower().endswith((".csv", ".tsv")):
        return lines[:1]
    # The outermost parent in these is the first line, and finding it would read the whole file.
    if path.endswith((".json", ".xml")):
        return _parents(lines, begin, max(0, begin - LINES_SEARCHED))
    if notation_of(path) is Notation.TEXT:
        from ctxroute.privacy.secrets.tables import header_lines

        if header := header_lines(lines, begin, start):
            return header
    return _parents(lines, begin, 0)


def _parents(lines: list[str], begin: int, floor: int) -> list[str]:
    """The keys from line `floor` on that line `begin` stands under, outermost first."""
    depth = next((indent(lines[index]) for index in range(begin, len(lines)) if lines[index].strip()), 0)
    parents = []
    for index in range(begin - 1, floor - 1, -1):
        if depth == 0:
            break
        line = lines[index]
        if line[:depth].strip() and not line.lstrip().startswith(("#", "{{")):
            depth = indent(line)
            parents.append(line)
    return parents[::-1]
