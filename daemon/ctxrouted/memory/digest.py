"""An agent's answer or plan in fewer characters: what it says was done, and what is left or proposed."""

import re

from ctxroute.privacy.redact import redact

MAX_READ_CHARS = 30_000
MAX_CODE_CHARS = 160  # a block that is kept is a command, as a rule
OPENING_SHARE = 0.3  # of an answer's digest

_CODE_BLOCK = re.compile(r"^[ \t]*```[^\n]*\n(.*?)^[ \t]*```[ \t]*$", re.DOTALL | re.MULTILINE)
_RULE = re.compile(r"^[\s|:=_*─━═-]*$")
_LOOKS_AHEAD = re.compile(
    r"\W{0,6}(?:next|remaining|still|left|to ?do|open|not yet|pending|what's (?:left|next))\b", re.I
)
_ITEM = re.compile(r"#|\d+[.)] |[-*] \[ \]")
_BACKGROUND = re.compile(r"#+ (?:context|background|verification|testing|risks?|references|critical files)\b", re.I)


def of_answer(text: str, chars: int) -> str:
    """Its first lines and its last, where it proposes and asks. A list of what is left goes before the rest."""
    lines = _lines(text)
    ahead = next((number for number, line in enumerate(lines) if number and _LOOKS_AHEAD.match(line)), len(lines))
    opening = _cut(" ".join(lines[:ahead]), int(chars * OPENING_SHARE))
    whole = " ".join(lines)
    room = chars - len(opening)
    if len(whole) <= chars:
        return whole
    left = " ".join(lines[ahead:])
    if len(left) > room:
        return f"{opening} {_cut(left, room * 2 // 3)} {ending(left, room // 3)}"
    return f"{opening} {ending(whole, room)}"


def of_plan(text: str, chars: int) -> str:
    """Its title, its headings and its steps, with as much of the other lines as then fits."""
    lines = _lines(text)
    kept = set()
    is_background = False
    ranked = []
    for number, line in enumerate(lines):
        is_background = bool(_BACKGROUND.match(line)) if line[0] == "#" else is_background
        follows_heading = number > 0 and lines[number - 1][0] == "#"
        ranked.append((number > 0, is_background, not _ITEM.match(line), not follows_heading, number))
    shortened = [_cut(line.lstrip("# "), chars // 8) for line in lines]
    for *_, number in sorted(ranked):
        if len(shortened[number]) < chars:
            chars -= len(shortened[number]) + 1
            kept.add(number)
    return "\n".join(shortened[number] for number in sorted(kept))


def ending(text: str, chars: int) -> str:
    return text if len(text) <= chars else "…" + text[-chars:].partition(" ")[2]


def _cut(text: str, chars: int) -> str:
    return text if len(text) <= chars else (text[:chars].rpartition(" ")[0] or text[:chars]) + "…"


def _lines(text: str) -> list[str]:
    """Redacted, and without long code, rules and emphasis."""
    if len(text) > MAX_READ_CHARS:
        text = f"{text[: MAX_READ_CHARS // 2]}\n{text[-MAX_READ_CHARS // 2 :]}"
    prose = _CODE_BLOCK.sub(lambda block: block[1] * (len(block[1]) <= MAX_CODE_CHARS), redact(text)).replace("**", "")
    return [" ".join(line.split()) for line in prose.split("\n") if not _RULE.match(line)]
