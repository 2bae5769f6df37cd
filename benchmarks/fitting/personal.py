"""Keeping secrets and personal details out of turns that other people recorded."""

import re

from msgspec.structs import replace

from ctxrouted.reports.benchmark.turns import Turn

MAX_TEXT_CHARS = 4000  # of an answer, or of a subagent's task

_PRIVATE = re.compile(
    r"""REDACTED | PRIVATE\ KEY
    | [\w.+-]+@(?!example\.|github\.com)[\w-]+\.[a-z]{2,}  # an email address
    | \+\d[\d\ -]{9,}  # a telephone number
    | \b(?!127\.|0\.)\d{1,3}(\.\d{1,3}){3}\b  # an IP address
    | ://[^\s/:]+:[^\s/@]+@  # a password in a URL
    | \b(sk|pk|gh[pousr]|xox\w)[-_][\w-]{12,} | \beyJ[\w-]{15,}  # a key or a token
    | \w@[\w-]+[\ :][~/\w-]*\ ?[%$]  # a shell prompt's user and host
    | \.ngrok\b  # a private tunnel
    | (?i: \b(passw(or)?d|pwd|secret|token|api[\ _-]?key)\b["']?\s*(is\ |[:=])\s*\S{6,} )
    | (?i: bearer\ \S{12,} | linkedin\.com/in/ )""",
    re.VERBOSE,
)
_HOME = re.compile(r"((?<![\w.])(?:/home/|/Users/|-Users-)|^Users/|:\\Users\\)[\w.]+")


def without_personal_details(turn: Turn) -> Turn | None:
    """Return the turn without users' names and doubtful lines, or None if its prompt is doubtful itself."""
    if _PRIVATE.search(turn.prompt):
        return None
    steps = [
        replace(step, pattern=_anonymous(step.pattern), prompt=_public(step.prompt))
        for step in turn.steps
        if not _PRIVATE.search(step.pattern)
    ]
    return replace(turn, prompt=_anonymous(turn.prompt), answer=_public(turn.answer), steps=steps)


def _public(text: str) -> str:
    lines = text[:MAX_TEXT_CHARS].split("\n")
    return _anonymous("\n".join(line for line in lines if not _PRIVATE.search(line)))


def _anonymous(text: str) -> str:
    return _HOME.sub(r"\1user", text)
