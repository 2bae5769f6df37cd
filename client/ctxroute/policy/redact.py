"""Replacing secrets in text with a marker."""

import re

MARKER = "[REDACTED]"


def redact(text: str, path: str = "") -> str:
    """`text` without its secrets, in as many lines."""
    return re.sub(r"\b(?:AKIA[A-Z0-9]{16}|gh[pousr]_\w{30,}|sk-[\w-]{32,})", MARKER, text)


def redact_lines(lines: list[str], first: int, last: int, path: str) -> list[str]:
    """Lines `first` to `last` of a file, counted from 1, without their secrets."""
    return [redact(line, path) for line in lines[max(first, 1) - 1 : last]]
