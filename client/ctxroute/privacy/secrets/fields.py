"""Records that hold a secret's name in one place and its value in a field called `value` or `default`.

One walk serves every notation: a record ends at its closing bracket, at a shallower line, or at the next name.
"""

from itertools import islice

from ctxroute.privacy.secrets.scan import RECORD_LINES, regex
from ctxroute.privacy.secrets.uses import Use

# How far a field may stand from the name.
MAX_CHARACTERS = 1000
MAX_PARTS = 64

_ANY_FIELD = r"""(?:value|default|<string)["']? *+[:=>]"""
_VALUE_FIELD = r"""["']?(?:[Dd]efault_?|Parameter|param-)?(?:[Vv]alue|[Dd]efault)["']?"""
_NAME_FIELD = r"""["']?(?:Parameter|param-)?(?:[Nn]ame|[Kk]ey)["']?"""
_PART = (
    rf"""(?P<value>(?<![\w.-]){_VALUE_FIELD} {{0,40}}+(?:=>|[:=>](?![:=])) *+|<string>)"""
    rf"""|(?P<end>(?<![\w./-]){_NAME_FIELD} ?[:=>]|/>|;|<key>)"""
    r"""| #[^\n]*|"[^"\n]*"|'[^'\n]*'|(?P<open>[{(\[])|(?P<close>[})\]])|(?P<comma>,)|\n(?P<indent>[ \t]*+)(?=[^\s#])"""
)
_VALUE_FIRST = rf"""(?<![\w.-]){_VALUE_FIELD} ?[:=] ?(?=(?:"[^"\n]*"|[^\s"]++),?\s++{_NAME_FIELD} ?[:=] ?["']?\Z)"""


def find_value_field(text: str, lower: str, use: Use) -> Use | None:
    """The use of the same name whose value is that of its record's value field, if there is one."""
    is_key = use.link in (":", "=", " = ", "=>")
    labelled = use.before.endswith((">", ": ", "="))
    # A description may end in a secret's name too.
    described = text[use.end - len(use.name) - 1] == " " and use.before.rpartition('"')[2].count(" ") > 2
    if not (is_key or labelled or (use.quoted and not described)):
        return None
    if not regex(_ANY_FIELD).search(lower, max(0, use.end - 200), use.end + MAX_CHARACTERS):
        return None
    position = _field_after(text, use, is_key) or _field_before(text, use)
    if not position:
        return None
    return use._replace(link=">" if text[position - 1] == ">" else "field", value=position)


def _field_after(text: str, use: Use, is_key: bool) -> int | None:
    """Where the value starts. A key's fields are nested under it, and a label's stand beside it."""
    column = len(use.before) - len(use.before.lstrip(" \t-"))
    inside = not is_key
    depth = 0
    lines = 0
    parts = regex(_PART).finditer(text, use.end + use.quoted, use.end + MAX_CHARACTERS)
    for part in islice(parts, MAX_PARTS):
        match part.lastgroup:
            case "value":
                return part.end() if inside or depth else None
            case "open":
                depth += 1
            case "close":
                depth -= 1
                if depth <= 0:
                    return None
            case "comma" if not inside and not depth:
                return None
            case "indent":
                lines += 1
                if lines > RECORD_LINES or (not depth and len(part["indent"]) < column + is_key):
                    return None
                inside = inside or use.starts_line
            case "end":
                return None
    return None


def _field_before(text: str, use: Use) -> int | None:
    if not use.before.rstrip(" :=\"'").endswith(("ame", "ey")):
        return None
    start = use.end - len(use.name)
    found = regex(_VALUE_FIRST).search(text, max(0, start - 200), start)
    return found.end() if found else None
