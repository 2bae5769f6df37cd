"""Literals that are given to a secret's name, in settings, shell and source."""

import re
from collections.abc import Iterator

from ctxroute.privacy.secrets.fields import find_value_field
from ctxroute.privacy.secrets.nearby import find_nearby
from ctxroute.privacy.secrets.scan import Notation, Range, regex
from ctxroute.privacy.secrets.unquoted import find_unquoted
from ctxroute.privacy.secrets.uses import REACH, Use, is_directive
from ctxroute.privacy.secrets.values import Suspicion, is_placeholder, is_secret

_LITERAL = (
    r"""(?P<prefix>[bBrRuULNE@]{0,2}|\[\]byte\()(?:"""
    r"""(?P<long>\"\"\"|'''|`)(?P<lines>(?s:.){0,8000}?)(?:(?P=long)|\Z)"""
    r"""|\\"(?P<escaped>[^"\\\n]*+)"""
    r"""|(?P<quote>["'])(?P<line>(?>(?:\\.|(?!(?P=quote))[^\\\n])*))(?P=quote)?)"""
)


def find_named_values(text: str, lower: str, uses: list[Use], notation: Notation) -> Iterator[Range]:
    """For each name, the value that it is given, or else its record's value, or else a credential near it."""
    covered = 0
    for use in uses:
        if use.value < covered:
            continue
        found = list(_values(text, use, notation)) if use.link else []
        if not found and (field := find_value_field(text, lower, use)):
            found = list(_values(text, field, notation))
        found = found or list(find_nearby(text, use, notation))
        if found:
            covered = found[-1][1]
        yield from found


def _values(text: str, use: Use, notation: Notation) -> Iterator[Range]:
    if use.link == ">":
        return _element(text, use)
    if literal := _first_literal(text, use, notation):
        return _literals(text, use, literal, notation)
    return find_unquoted(text, use, notation)


def _element(text: str, use: Use) -> Iterator[Range]:
    found = regex(r"\s{0,200}+(?:<!\[CDATA\[([^\n]{1,500}?)\]\]>|([^<\n]{1,4000}+))\s{0,200}+</").match(text, use.value)
    if found and is_secret(found[found.lastindex or 0].strip(), use.name, use.level):
        yield found.span(found.lastindex or 0)


def _first_literal(text: str, use: Use, notation: Notation) -> re.Match[str] | None:
    position = use.value
    # After `if not password:` comes a statement, and after `PASSWORD=` in a shell another command.
    if use.link in (" = ", "=>", ":=", ",", "fallback") or (use.link == ":" and use.starts_line):
        breaks = notation in (Notation.SOURCE, Notation.TEXT)
        lead = regex(r"(?:[(\[]|\\(?=\s))?\s{0,200}+" if breaks else r"(?:\[\s{0,200}+)?").match(text, position)
        position = lead.end() if lead and not text.startswith("[]byte", position) else position
    quoted = any(quote in text[position : position + 8] for quote in "\"'`")
    found = regex(_LITERAL).match(text, position) if quoted else None
    if not found:
        return None
    if found["long"] == "`" and notation is not Notation.SOURCE and not _is_labelled_word(found, use):
        return None
    # In `input("Password: ")` the quote ends a string. On a line cut short, counting quotes says nothing.
    quote = found["quote"] or found["long"]
    if (
        quote
        and use.link != "field"
        and len(use.before) < REACH / 2
        and use.before.replace("\\" + quote, "").count(quote) % 2
    ):
        return None
    return found


def _is_labelled_word(found: re.Match[str], use: Use) -> bool:
    """Whether backticks in a document hold a value, and not a command, a path or a variable."""
    word = found["lines"]
    return use.link == ":" and not regex(r"[\s(/]|^[A-Z\d]+_[A-Z\d_]+$").search(word)


def _literals(text: str, use: Use, found: re.Match[str] | None, notation: Notation) -> Iterator[Range]:
    """A literal, and those that continue it or follow it in a list."""
    listed = text.startswith("[", use.value) and not text.startswith("[]byte", use.value)
    level = use.level
    if listed or use.link in ("==", "===", " is ") or (use.link.isspace() and not is_directive(use, notation)):
        level = min(level, Suspicion.FAIR)
    if use.link in ("==", "===") and use.level is not Suspicion.STRONG:
        level = Suspicion.WEAK
    joint = r"\s*+,\s*+" if listed else r"\s*+(?:[+.\\]\s*+)?" if notation is Notation.SOURCE else r" *\+ *"
    secret = False
    # A string with a colon after it is the next key.
    while found and not (use.link == ":" and text.startswith(":", found.end())):
        group = next(name for name in ("line", "lines", "escaped") if found[name] is not None)
        value = found[group].strip()
        if "-----BEGIN " in value:
            return
        secret = is_secret(value, use.name, level) or (secret and not listed and not is_placeholder(value))
        if secret:
            yield found.span(group)
        elif not listed:
            return
        gap = regex(joint).match(text, found.end())
        continued = gap and (listed or gap[0].strip() or text.startswith("(", use.value))
        found = regex(_LITERAL).match(text, gap.end()) if gap and continued else None
