"""Replacing the secrets in a text with a marker, and leaving all else as it is: the agent edits from this text."""

from collections.abc import Iterator

from ctxroute.privacy.secrets import kubernetes, private_keys
from ctxroute.privacy.secrets.named import find_named_values
from ctxroute.privacy.secrets.scan import MARKER, Notation, Range, indent, lowered, notation_of, regex
from ctxroute.privacy.secrets.tokens import find_tokens
from ctxroute.privacy.secrets.uses import HINTS

# Lines read before an excerpt, for a name whose value follows it, and after, for a closing tag.
LINES_BEFORE = 8
LINES_AFTER = 2
# Lines searched for the start of a key or a long string. An 8192-bit RSA key has 100.
LINES_SEARCHED = 200

# One line's text without the space around it. The excluded characters are those that `str.splitlines` breaks at.
_PIECE = r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?"


def redact(text: str, path: str = "") -> str:
    """`text` without its secrets, in as many lines. `path` tells which notation to expect."""
    parts: list[str] = []
    done = 0
    for start, end in _merged(_secrets(text, notation_of(path))):
        parts += text[done:start], regex(_PIECE).sub(MARKER, text[start:end])
        done = end
    return "".join(parts) + text[done:]


def redact_lines(lines: list[str], first: int, last: int, path: str) -> list[str]:
    """Lines `first` to `last` of a file, counted from 1, without their secrets. Lines may keep their endings."""
    start = max(first, 1) - 1
    excerpt = lines[start : max(last, 0)]
    if not excerpt:
        return []
    before = lines[_context_start(lines, start) : start]
    after = lines[last : last + LINES_AFTER]
    # Text may hold YAML too. JSON does not, and finding its parents would read the whole file.
    if notation_of(path) in (Notation.YAML, Notation.TEXT) and not path.endswith((".json", ".xml")):
        before = _parents(lines, start - len(before)) + before
        if any(line.strip() in kubernetes.DATA_KEYS for line in (*before, *excerpt)):
            end = start + len(excerpt)
            before = _kind(lines, range(start - 1, -1, -1)) + before
            after = _kind(lines, range(end, len(lines))) or after
    window = [line.removesuffix("\n") for line in (*before, *excerpt, *after)]
    redacted = redact("\n".join(window), path).split("\n")[len(before) :]
    return [new + "\n" * old.endswith("\n") for old, new in zip(excerpt, redacted, strict=False)]


def _secrets(text: str, notation: Notation) -> Iterator[Range]:
    lower = lowered(text)
    yield from find_tokens(text, lower)
    yield from find_named_values(text, lower, notation)
    yield from private_keys.find_private_keys(text)
    yield from kubernetes.find_secret_data(text)


def _merged(ranges: Iterator[Range]) -> list[Range]:
    merged: list[Range] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _context_start(lines: list[str], start: int) -> int:
    """Where to start reading, to know whether line `start`, counted from 0, is inside a secret."""
    begin = max(0, start - LINES_BEFORE)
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
        if (position := text.rfind(opener)) < 0:
            continue
        index = min(text.count("\0", 0, position), len(earlier) - 1)
        lead = earlier[index].rpartition(opener)[0][-40:].lower()
        if opener == private_keys.HINT or any(hint in lead for hint in HINTS):
            found = min(found, floor + index)
    return max(0, found - LINES_BEFORE) if found < begin else begin


def _parents(lines: list[str], begin: int) -> list[str]:
    """The YAML keys that line `begin` stands under, outermost first."""
    depth = next((indent(lines[index]) for index in range(begin, len(lines)) if lines[index].strip()), 0)
    parents = []
    for index in range(begin - 1, -1, -1):
        if depth == 0:
            break
        line = lines[index]
        if line[:depth].strip() and not line.lstrip().startswith(("#", "{{")):
            depth = indent(line)
            parents.append(line)
    return parents[::-1]


def _kind(lines: list[str], indexes: range) -> list[str]:
    """The `kind: Secret` line, if one comes before the YAML document ends."""
    for index in indexes:
        if lines[index].startswith("---"):
            break
        if "Secret" in lines[index] and regex(kubernetes.KIND).match(lines[index]):
            return [lines[index]]
    return []
