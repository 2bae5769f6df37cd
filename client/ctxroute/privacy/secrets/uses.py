"""Finding names such as `DB_PASSWORD`, and what joins each to its value."""

from collections.abc import Iterator
from typing import NamedTuple

from ctxroute.privacy.secrets.scan import Notation, matches_at, regex
from ctxroute.privacy.secrets.values import Suspicion, suspicion

HINTS = ("pass", "pwd", "secret", "token", "key", "auth", "credential", "salt", "sessionid")

# How far back along a line is read. Minified files are one line.
REACH = 240
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
# The rest of a name. The look-ahead drops, without leaving the regex engine, uses that give it no value.
_NAME_END = r"""[\w-]{1,48}+(?=\\?["']|[:=>\[?]|\(["']|\r?\n|[ \t]{1,60}+[^\s(){}.,*&<!])"""
_TYPE = r"(?::[ ]?[&\w\[][\w\[\]|.<>?&' ]{0,40}?|[ ]string|\[\d*\])"
_LINK = (
    r"""(?P<closed>\\?["'])?(?:"""
    r"""(?P<pair>,?\s{1,80}+["']?[Vv]alue["']? ?[:=]|</(?:key|name)>\s{0,80}+<(?:string|value)>)"""
    r"""|[\])]?[ \t]{0,60}+(?P<fallback>\|\||\?\?|\?:|or\b)(?!=)"""
    rf"""|\]?{_TYPE}??[ \t]{{0,60}}+(?P<sign>=>|===?|[:?]?=|\|\|=)(?![~>])"""
    r"""|[ \t]{0,60}+(?P<colon>:-(?=\S)|:(?!:))"""
    r"""|(?P<other>[,(>]|[ ]is[ ]|[ \t])"""
    r""")[ \t]*+"""
)
_SETS_OR_DEFAULTS = r"""(?i)(?:env\w*|get|getproperty|fetch|define|config|\bset\w*|put|add\w*)\(\s*$"""


class Use(NamedTuple):
    """A secret's name, and where its value would start."""

    name: str
    level: Suspicion
    # The line up to the name.
    before: str
    # The sign between name and value, where `=` has no space around it and ` = ` has. Or "pair" for
    # `name: X` followed by `value:`, or "fallback" for `or` and its likes.
    link: str
    quoted: bool
    value: int

    @property
    def starts_line(self) -> bool:
        """Apart from a list's dash, a comment sign, a diff's sign or a line number."""
        return not self.before.strip(" \t-+\"'#;0123456789")


def find_uses(text: str, lower: str) -> Iterator[Use]:
    hints = {found.end(): found.start() for hint in HINTS for found in matches_at(hint, _NAME_END, lower)}
    for end in sorted(hints):
        if (use := _use(text, hints[end], end)) and _gives_a_value(use):
            yield use


def is_directive(use: Use, notation: Notation) -> bool:
    """Whether a space alone gives the name its value, as in `ENV DB_PASSWORD x` and `requirepass x`."""
    return (
        (use.starts_line and notation is Notation.SETTINGS and "#" not in use.before and ";" not in use.before)
        or (use.name.startswith("--") and notation is Notation.SHELL)
        or use.before.strip() in ("ENV", "#define", "setenv", "SetEnv")
        or (use.name == "PASSWORD" and bool(regex(r"\b(?:USER|ROLE|WITH) ").search(use.before)))
    )


def _use(text: str, hint: int, end: int) -> Use | None:
    lead = text[max(0, hint - REACH) : hint].rpartition("\n")[2]
    before = lead.rstrip(_NAME_CHARACTERS)
    name = lead[len(before) :][-80:] + text[hint:end]
    if not (level := suspicion(name)) or not (found := regex(_LINK).match(text, end)):
        return None
    link = found.lastgroup if found.lastgroup in ("pair", "fallback") else found[found.lastindex or 0]
    if link == "=" and found[0].lstrip("\\\"']") != "=":
        link = " = "
    if found["closed"]:
        before = before[: -len(found["closed"])] if before.endswith(found["closed"]) else before
    return Use(name, level, before, link or "", bool(found["closed"]), found.end())


def _gives_a_value(use: Use) -> bool:
    match use.link:
        case ",":
            return use.quoted and bool(regex(_SETS_OR_DEFAULTS).search(use.before[-40:]))
        case "(":
            return bool(regex(r"(?:.*\.)?(?:set|with)_?[A-Za-z]|.*\.(?:password|apiKey|secret)$").match(use.name))
        case ">":
            return use.before.endswith(("<", ":")) and not use.quoted
        case ":":
            # Not the middle of `a ? "password" : "text"`, nor a label in a switch.
            return not use.before.rstrip().endswith(("?", "case")) or use.before.endswith("?")
        case " " | "\t" | " is ":
            return not use.quoted
    return True
