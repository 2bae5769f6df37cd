"""Shortening what people and programs wrote."""

from ctxroute.privacy.redact import redact


def brief(text: str, chars: int) -> str:
    """On one line. It is redacted before it is cut, so that no half of a secret is left."""
    line = " ".join(redact(text[: chars + 4000]).split())
    return line if len(line) <= chars else line[: chars - 1] + "…"
