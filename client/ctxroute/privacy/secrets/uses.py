"""Finding names such as `DB_PASSWORD`, and what joins each to its value."""

from typing import NamedTuple

from ctxroute.privacy.secrets.scan import Notation, matches_at, regex
from ctxroute.privacy.secrets.values import Suspicion, suspicion

HINTS = ("pass", "pw", "psk", "secret", "token", "key", "auth", "credential", "salt", "sessionid")

# How far back along a line is read. Minified files are one line.
REACH = 240
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
# The rest of a name. In source, the look-ahead drops without leaving the regex engine uses that give it no value.
_NAME_END = r"[\w-]{1,48}+"
_NAME_END_IN_SOURCE = (
    _NAME_END + r"""(?=\\?["']|[:=>\[?]|[\]({]["']|, <{0,2}["']|\r?\n|[ \t]{1,60}+(?:[^\s(){}.,*&<!]|<-|\{ get))"""
)
_TYPE = r"(?::[ ]?[&\w\[][\w\[\]|.<>?&' ]{0,40}?|[ ]string|[ ]\{ get;[ a-z;]{0,20}\}|\[\d*\])"
_LINK = (
    r"""(?P<closed>\\?["']|\*\*)?(?:"""
    r"""[\])]?[ \t]{0,60}+(?P<fallback>\|\||\?\?|\?:|or\b)(?!=)"""
    rf"""|\]?{_TYPE}??[ \t]{{0,60}}+(?P<sign>=>|<-(?= )|===?|[:?]?=|\|\|=)(?![~>])"""
    r"""|[ \t]{0,60}+(?P<colon>:-(?=\S)|:(?!:))(?:\*\*(?= ))?"""
    r"""|(?P<other>[,(>]|[ ]is[ ]|[ \t])"""
    r""")[ \t]*+"""
)
# What a vague name's value must have for it to be worth reading: a digit among letters, or capitals close together.
_WEAK_VALUE = r"[A-Za-z]\d|\d[A-Za-z]|[A-Z][a-z]?[A-Z][a-z]{1,2}[A-Z]"
_SETS_OR_DEFAULTS = r"""(?:env\w*|get|getproperty|fetch|define|config|\bset\w*|put|add\w*)\(\s*$"""


class Use(NamedTuple):
    """A secret's name, and where its value would start."""

    name: str
    level: Suspicion
    # The line up to the name.
    before: str
    # The sign between name and value, where `=` has no space around it and ` = ` has. Or "field" for
    # a record's `value:`, "fallback" for `or` and its likes, or "" if nothing gives the name a value.
    link: str
    quoted: bool
    # Where the name ends, and where the value starts.
    end: int
    value: int

    @property
    def starts_line(self) -> bool:
        """Apart from a list's dash, a comment sign, a diff's sign or a line number."""
        return not self.before.strip(" \t-+\"'#;0123456789")


def find_uses(text: str, lower: str, notation: Notation) -> list[Use]:
    """Each secret's name in the text, in order."""
    source = _NAME_END_IN_SOURCE if notation is Notation.SOURCE else _NAME_END
    present = [hint for hint in HINTS if hint in lower]
    hints = {found.end(): found.start() for hint in present for found in matches_at(hint, source, lower)}
    return [use for end in sorted(hints) if (use := _use(text, hints[end], end))]


def in_code(use: Use, notation: Notation) -> bool:
    """Whether the name stands in source and outside a comment."""
    return notation is Notation.SOURCE and not use.before.lstrip().startswith(("#", "//"))


def is_directive(use: Use, notation: Notation) -> bool:
    """Whether a space alone gives the name its value, as in `ENV DB_PASSWORD x` and `requirepass x`."""
    return (
        (use.starts_line and notation is Notation.SETTINGS and "#" not in use.before and ";" not in use.before)
        or (use.name.startswith("--") and notation is Notation.SHELL)
        or use.before.strip() in ("ENV", "#define", "setenv", "SetEnv")
        or (not use.name.isalpha() and use.before.endswith(("configure set ", "config set ", "setx ")))
        or (use.name == "PASSWORD" and bool(regex(r"\b(?:USER|ROLE|WITH) ").search(use.before)))
    )


def _use(text: str, hint: int, end: int) -> Use | None:
    lead = text[max(0, hint - REACH) : hint].rpartition("\n")[2]
    before = lead.rstrip(_NAME_CHARACTERS)
    name = lead[len(before) :][-80:] + text[hint:end]
    level = suspicion(name)
    if name.lower() in ("key", "token") and before.endswith(" "):
        # Prose and labels write `api key`.
        kind = regex(r"(?<![\w-])[A-Za-z]+ $").search(before[-20:])
        if kind:
            level = max(level, suspicion(kind[0] + name))
    # An ARN ends in a secret's identifier, after `secret:`.
    if before.endswith(":") and "arn:aws" in before.rpartition(" ")[2]:
        return None
    if not level or (level is Suspicion.WEAK and not regex(_WEAK_VALUE).search(text, end, end + REACH)):
        return None
    found = regex(_LINK).match(text, end)
    if not found:
        return Use(name, level, before, "", text.startswith(("'", '"'), end), end, end)
    link = "fallback" if found["fallback"] else found[found.lastindex or 0]
    if link == "<-" or (link == "=" and found[0].lstrip("\\\"']") != "="):
        link = " = "
    closed = found["closed"] or ""
    use = Use(name, level, before.removesuffix(closed), link, bool(closed), end, found.end())
    return use if _gives_a_value(use) else use._replace(link="")


def _gives_a_value(use: Use) -> bool:
    match use.link:
        case ",":
            return use.quoted and bool(regex(_SETS_OR_DEFAULTS).search(use.before[-40:].lower()))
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
