"""A word that looks like a credential and stands near a secret's name, whatever the syntax between them."""

from collections.abc import Iterator

from ctxroute.privacy.secrets.scan import MARKER, Notation, Range, regex
from ctxroute.privacy.secrets.uses import Use, in_code
from ctxroute.privacy.secrets.values import Suspicion, looks_generated, mentions_a_secret, stands_out

# How far after the name the word may start.
MAX_GAP = 80

_LETTER = r"""[^\s"'`<>()\[\]{},;|=:\\]"""
_WORD = rf"(?<!{_LETTER})\**+(?={_LETTER}{{0,40}}\d)({_LETTER}{{6,}}[\w!#$%&+@^]=*+)(?![\w(\[=:-])"
_NUMBERED_FIELD = r"(?i)\w*(?:password|secret|token|key)_?\d$"
# Nothing but punctuation and tags. A closing bracket ends the matter, unless another opens at once.
_ADJACENT = r"(?>(?:</?\w+>|<!\[CDATA|value =|\bq|[^\w;)}\]]|[)}\]](?=\W{0,4}[({]|\nvalue)){1,24})(?:(?<=[\"'])\w+:)?"
# The same clause, up to something that introduces a value.
_INTRODUCED = (
    r"""(?:["']?,)?(?:[^\n,;.]|\.\w)*?"""
    r"""(?:\b(?:is|was|to|be|are) +|: +| [-/=] |[>(]|content=| --?\w+ (?:\w+ ){0,2}| (?=["'`]))[*"'`]*"""
)
# `X as the password`, and `echo X | login --password-stdin`.
_PRECEDING = (
    r"""(?:echo (?:-n )?["']?(?:\w+:)?([^\s"']+)["']? \|[^|]*"""
    r"""|(?<![^\s"'`])([^\s"'`]++)["'`]? (?:as|is) (?:the|my|our) [\w ]*)\Z"""
)


def find_nearby(text: str, use: Use, notation: Notation) -> Iterator[Range]:
    """The credential after the name, or else the one before it."""
    code = in_code(use, notation)
    if code and use.level is Suspicion.WEAK:
        return
    if found := _following(text, use, code) or _preceding(text, use):
        yield found


def _following(text: str, use: Use, code: bool) -> Range | None:
    if not regex(r"\d").search(text, use.end, use.end + MAX_GAP + 40):
        return None
    for found in regex(_WORD).finditer(text, use.end, use.end + MAX_GAP + 256):
        gap = text[use.end : found.start(1)]
        if len(gap) > MAX_GAP or MARKER in gap:
            return None
        if gap.endswith("\\") or regex(_NUMBERED_FIELD).match(found[1]):
            continue
        if code and not _is_whole_literal(found[1], gap, text[found.end() : found.end() + 1]):
            continue
        if _belongs(found[1], gap, use) and stands_out(found[1]):
            whole = regex(_WORD).match(text, found.start())
            return (whole or found).span(1)
    return None


def _is_whole_literal(word: str, gap: str, following: str) -> bool:
    """Whether the word is a string of its own, and not the name of a field such as `address2`."""
    quoted = following in ("'", '"') and gap.endswith((following, ":")) and gap[-2:-1] != "["
    if not quoted and not gap.endswith((" q{", "= [[")):
        return False
    return not mentions_a_secret(word) and not regex(r"[A-Za-z_]+\d$").match(word)


def _belongs(word: str, gap: str, use: Use) -> bool:
    """Whether what stands between name and word lets the word be its value. A vaguer name needs more evidence."""
    if use.level is Suspicion.WEAK and not looks_generated(word):
        return gap == " is "
    alone = use.starts_line or use.before.endswith(">") or use.before == "["
    if "\n" in gap and not (use.name.startswith("--") or (alone and "," not in gap)):
        return False
    # A word in brackets is a remark.
    if gap.endswith(" ("):
        return False
    if regex(_ADJACENT).fullmatch(gap):
        return True
    if use.level is Suspicion.WEAK:
        return gap == " is "
    likely = use.level is Suspicion.STRONG or use.name.lower() == "credentials" or looks_generated(word)
    return likely and bool(regex(_INTRODUCED).fullmatch(gap))


def _preceding(text: str, use: Use) -> Range | None:
    if use.level < Suspicion.FAIR or not any(sign in use.before for sign in ("echo ", " as ", " is ")):
        return None
    start = use.end - len(use.name)
    found = regex(_PRECEDING).search(text, max(0, start - min(len(use.before), 160)), start)
    if found and stands_out(found[found.lastindex or 0]):
        return found.span(found.lastindex or 0)
    return None
