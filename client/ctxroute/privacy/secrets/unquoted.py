"""Values without quotes: a literal in settings and shell, but usually an expression in source."""

from collections.abc import Iterator

from ctxroute.privacy.secrets.scan import FILLED_LINE, Notation, Range, indent, regex
from ctxroute.privacy.secrets.uses import Use, in_code, is_directive
from ctxroute.privacy.secrets.values import Suspicion, is_secret, looks_generated, looks_invented, mentions_a_secret

# A value is judged by its start, so that a long harmless one is not read again for each name inside it.
_JUDGED = 256
_QUERY_SIGNS = ("?", "&", "&amp;")
# Words joined by a symbol, or by a hyphen with a symbol after them, as no sentence has them.
_WITH_SYMBOLS = r"[A-Za-z]{2,}(?:[!@#$%^&*+][A-Za-z]{2}|-[A-Za-z-]{2,}[!@#$%^&+])"


def find_unquoted(text: str, use: Use, notation: Notation) -> Iterator[Range]:
    if notation is not Notation.SOURCE and use.link == ":" and _opens_block(text, use):
        yield from _indented(text, use, len(use.before), notation)
    elif notation is Notation.YAML and use.link == "field" and text.startswith(("|", ">"), use.value):
        if "\n" in text[use.value : use.value + _JUDGED]:
            yield from _indented(text, use, len(use.before) - len("name: "), notation)
    else:
        yield from _inline(text, use, notation)


def _opens_block(text: str, use: Use) -> bool:
    opener = regex(r"(?:[!&]\S{1,40} +)?(?:[|>][-+\d]{0,2})?[ \t]*+(?:#[^\n]{0,200})?\r?\n")
    return use.starts_line and "#" not in use.before and bool(opener.match(text, use.value))


def _indented(text: str, use: Use, depth: int, notation: Notation) -> Iterator[Range]:
    """A YAML value on the lines under its key."""
    start = text.index("\n", use.value) + 1
    scalar = any(sign in text[use.value : start].partition("#")[0] for sign in "|>")
    for found in regex(FILLED_LINE).finditer(text, start):
        value = found[0].lstrip()
        item = not scalar and value.startswith("- ")
        if indent(found[0]) + item <= depth or (not scalar and (": " in value or value.endswith(":"))):
            return
        value = value.removeprefix("- ") if item else value
        if scalar:
            # Armour lines stay, to show what kind of key stood here.
            likely = use.level >= Suspicion.FAIR or looks_generated(value)
            secret = likely and not value.startswith(("-----", "{{", "${"))
        else:
            level = use.level if notation is Notation.YAML and not item else min(use.level, Suspicion.FAIR)
            secret = not value.startswith("#") and is_secret(value.strip("\"'"), use.name, level)
        if secret:
            quotes = not scalar and value[0] == value[-1] in "\"'"
            yield found.end() - len(value) + quotes, found.end() - quotes


def _inline(text: str, use: Use, notation: Notation) -> Iterator[Range]:
    if use.link in (",", "(", "fallback", "==", "==="):
        return
    if use.link.isspace() and not (is_directive(use, notation) or use.name.startswith("--")):
        return
    own_line = (use.starts_line and use.link != " is ") or (use.link == "field" and "{" not in use.before)
    whole_line = own_line and notation in (Notation.YAML, Notation.SETTINGS)
    pattern = regex(_value_source(use, notation, whole_line))
    found = pattern.match(text, use.value, use.value + _JUDGED)
    if not found or not is_secret(found[1], use.name, _level(use, found[1], notation)):
        return
    if whole_line or _is_literal(found[1], text[found.end() : found.end() + 1], use, notation):
        yield (pattern.match(text, use.value) or found).span(1)


def _level(use: Use, value: str, notation: Notation) -> Suspicion:
    """`token` may be a lexer's, but an environment variable `SOME_TOKEN` is a credential."""
    variable = use.name.isupper() and use.name.endswith("TOKEN") and notation is not Notation.SOURCE
    return Suspicion.STRONG if variable and use.level is Suspicion.FAIR and len(value) > 7 else use.level


def _value_source(use: Use, notation: Notation, whole_line: bool) -> str:
    if use.before.endswith("${"):
        return r"([^\s}?+\"'][^}\n]{0,200})\}"
    if whole_line:
        return r"(?:[&!]\S{1,40} +(?<!!Ref )(?<!!Sub )(?<!!secret ))?([^\s#*&!\[{](?>(?:\S|[ \t]++(?![#;\s]|\Z))*))"
    if use.before.endswith(_QUERY_SIGNS):
        return r"""([^\s&"'`<>#)\\]++)"""
    if notation is Notation.SHELL:
        return r"""([^\s;&|"'`<>()\\-][^\s;|"'`<>()]*+)"""
    return r"""([^\s;,&"'`<>(){}\[\]\\-][^\s;,"'`<>(){}\[\]\\]*+)"""


def _is_literal(value: str, following: str, use: Use, notation: Notation) -> bool:
    if following in ("(", "[") or use.before.endswith("$"):
        return False
    if following == "<" and not use.before.endswith(_QUERY_SIGNS):
        return False
    if use.before.endswith("${"):
        return use.link in (":-", ":=") or (use.link == ":" and not value.isdigit())
    if use.link.isspace() and is_directive(use, notation):
        return True
    if use.link == "=" and _is_setting(value, following, use, notation):
        return True
    if _in_code(use, notation) or _is_expression(value):
        return False
    alone = use.link in (":", "field") and (use.starts_line or use.link == "field") and following in ("", "\r", "\n")
    if alone and notation is not Notation.SOURCE and value[0].islower() and len(value) > 5:
        return not (value.isidentifier() and mentions_a_secret(value)) or looks_invented(value)
    is_last_word = use.link == ":" and following in ("", "\r", "\n") and notation is not Notation.SOURCE
    if is_last_word and use.level is Suspicion.STRONG and regex(_WITH_SYMBOLS).match(value):
        return True
    return looks_generated(value) or (looks_invented(value) and not regex(r"[a-z_]*(?:key|token)_?\d$").match(value))


def _is_setting(value: str, following: str, use: Use, notation: Notation) -> bool:
    """Whether `name=value` is an option, a query, a connection string or a variable, and not a keyword argument."""
    if use.name.startswith("-"):
        return not (value.isupper() and value.isidentifier())
    if use.before.endswith(_QUERY_SIGNS) or notation in (Notation.SHELL, Notation.SETTINGS, Notation.YAML):
        return True
    if _in_string(use) and use.before.endswith((";", '"', "'")):
        return True
    if _in_code(use, notation) or following in (",", ")"):
        return False
    if use.name.isupper() or use.before.endswith(";"):
        return use.starts_line or not _is_expression(value)
    return not _is_expression(value) and not (value.isidentifier() and mentions_a_secret(value))


def _in_string(use: Use) -> bool:
    return bool(use.before.count('"') % 2 or use.before.count("'") % 2)


def _in_code(use: Use, notation: Notation) -> bool:
    return in_code(use, notation) and not (use.link == "=" and _in_string(use))


def _is_expression(value: str) -> bool:
    return bool(regex(r"[$@*!:]?[A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_]\w*)+[!?]?$").match(value[:200]))
