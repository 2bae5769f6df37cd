"""Replacing the secrets in a text with a marker, and leaving all else as it is: the agent edits from this text.

Modules that many calls do not need are imported late, to spare the cold hook.
"""

from collections.abc import Iterator

from ctxroute.privacy.secrets.positions import find_placed_passwords
from ctxroute.privacy.secrets.scan import MARKER, Notation, Range, lowered, notation_of, regex
from ctxroute.privacy.secrets.tokens import find_tokens
from ctxroute.privacy.secrets.uses import find_uses

# One line's text without the space around it. The excluded characters are those that `str.splitlines` breaks at.
_PIECE = r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?"


def redact(text: str, path: str = "") -> str:
    """`text` without its secrets, in as many lines. `path` tells which notation to expect."""
    secrets = list(_secrets(text, notation_of(path)))
    if not secrets:
        return text
    parts: list[str] = []
    done = 0
    for start, end in _merged(secrets):
        parts += text[done:start], regex(_PIECE).sub(MARKER, text[start:end])
        done = end
    return "".join(parts) + text[done:]


def redact_lines(lines: list[str], first: int, last: int, path: str) -> list[str]:
    """Lines `first` to `last` of a file, counted from 1, without their secrets. Lines may keep their endings."""
    from ctxroute.privacy.secrets.context import context_lines

    start = max(first, 1) - 1
    excerpt = lines[start : max(last, 0)]
    if not excerpt:
        return []
    before, after = context_lines(lines, start, start + len(excerpt), path)
    window = "\n".join([line.removesuffix("\n") for line in (*before, *excerpt, *after)])
    cleaned = redact(window, path)
    if cleaned == window:
        return excerpt
    redacted = cleaned.split("\n")[len(before) :]
    return [new + "\n" * old.endswith("\n") for old, new in zip(excerpt, redacted, strict=False)]


def _secrets(text: str, notation: Notation) -> Iterator[Range]:
    """What all finders find."""
    yield from find_tokens(text)
    # A name or a path has no syntax in which anything else could stand.
    if " " not in text and text.replace("/", "_").replace(".", "_").replace("-", "_").isidentifier():
        return
    lower = lowered(text)
    yield from find_placed_passwords(text, lower)
    if "PRIVATE KEY" in text:
        from ctxroute.privacy.secrets.private_keys import find_private_keys

        yield from find_private_keys(text)
    uses = find_uses(text, lower, notation)
    if uses:
        from ctxroute.privacy.secrets.named import find_named_values

        yield from find_named_values(text, lower, uses, notation)
    if uses and notation is Notation.TEXT:
        from ctxroute.privacy.secrets.tables import find_cells

        yield from find_cells(text, uses)
    if "insert into " in lower:
        from ctxroute.privacy.secrets.tables import find_inserted

        yield from find_inserted(text)
    if "Secret" in text and "kind" in text:
        from ctxroute.privacy.secrets.kubernetes import find_secret_data

        yield from find_secret_data(text)


def _merged(ranges: list[Range]) -> list[Range]:
    merged: list[Range] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
