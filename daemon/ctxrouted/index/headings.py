"""The sections of a Markdown or reStructuredText file, as symbols."""

import re

from ctxrouted.index.syntax.records import Symbol

PROSE = "prose"


_HASHED = re.compile(r"#{1,6} +(\S.*)")
_UNDERLINE = re.compile(r"([=\-~^*+\"])\1{2,}\s*")


def sections(lines: list[str]) -> list[Symbol]:
    """Each section runs to the next heading of any level."""
    headings: list[tuple[str, int, int]] = []
    fenced = False
    for number, line in enumerate(lines, 1):
        if line.lstrip().startswith("```") and not line.strip().lstrip("`").count("`"):
            fenced = not fenced
        elif fenced:
            continue
        elif match := _HASHED.match(line):
            headings.append((match[1].rstrip("# "), number, number))
        elif number > 1 and _UNDERLINE.fullmatch(line) and _is_title(lines, number - 1):
            headings.append((lines[number - 2].strip(), number - 1, number))
    ends = [start - 1 for _, start, _ in headings[1:]] + [len(lines)]
    return [
        Symbol(title, "section", start, start, body, end, -1, "")
        for (title, start, body), end in zip(headings, ends, strict=False)
    ]


def _is_title(lines: list[str], number: int) -> bool:
    """A title stands alone, which tells it from the last line of front matter."""
    title, above = lines[number - 1], lines[number - 2] if number > 1 else ""
    is_text = bool(title[:1].strip()) and not _HASHED.match(title) and not _UNDERLINE.fullmatch(title)
    return is_text and (not above.strip() or (above == lines[number] and len(above) >= len(title)))
