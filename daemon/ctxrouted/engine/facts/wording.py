"""What was found, as text that says how complete it is."""

from dataclasses import dataclass
from enum import StrEnum

from ctxroute.privacy.redact import redact
from ctxroute.repo.notebooks import LINES_COUNTED
from ctxroute.text.wrapper import printable
from ctxrouted.engine.facts.occurrences import Hit, Occurrences
from ctxrouted.memory.seen import line_hash
from ctxrouted.pack.packer import Audience

MAX_LINES_WITH_TEXT = 6
MAX_LINE_CHARS = 140
MAX_NUMBERS = 20  # of one file, unless all uses are sought


class Kind(StrEnum):
    NAME = "name"
    QUOTE = "quote"
    MESSAGE = "message"
    LEAD = "lead"


@dataclass(frozen=True, slots=True)
class Finding:
    subject: str
    kind: Kind
    found: Occurrences
    is_sought: bool = False  # the prompt asks for all its uses


def block(finding: Finding, audience: Audience, is_current: bool, room: int) -> str:
    """The finding as text that fits the room. Empty if there is nothing that may be said."""
    subject = printable(finding.subject)
    subject = subject if finding.kind == Kind.NAME else f'"{subject}"'
    found = finding.found
    if not found.hits:
        text = f"No indexed file mentions {subject}."
        return text if is_current and len(text) <= room else ""
    prefix = audience.prefix
    caveats = caveats_of(found, is_current)
    caveats += [LINES_COUNTED] if any(hit.file.language == "notebook" for hit in found.hits) else []
    places = [(hit, number) for hit in found.hits for number in hit.numbers]
    is_legible = all(hit.file.is_legible for hit in found.hits)
    if is_legible and len(places) <= MAX_LINES_WITH_TEXT and not all(_has_line(audience, *place) for place in places):
        shown = [hit.redacted(number) for hit, number in places]
        rows = [
            f"{_path(hit, prefix)}:{number}: {clipped(line, finding.subject)}"
            for (hit, number), line in zip(places, shown, strict=True)
        ]
        is_redacted = shown != [hit.lines[number - 1] for hit, number in places]
        header = _header(subject, found, [*caveats, "secrets are redacted"] if is_redacted else caveats)
        text = "\n".join([header, *rows])
        if len(text) <= room:
            return text
    return _listing(subject, found, caveats, prefix, room, None if finding.is_sought else MAX_NUMBERS)


def _listing(subject: str, found: Occurrences, caveats: list[str], prefix: str, room: int, most: int | None) -> str:
    """A row of at most `most` line numbers for each file, for as many files as fit."""
    rows = [row_of(hit, prefix, most) for hit in found.hits]
    if len(rows[0]) > room // 2 and most is None:
        return _listing(subject, found, caveats, prefix, room, MAX_NUMBERS)
    total = sum(len(hit.numbers) for hit in found.hits)
    for count in range(len(rows), 0, -1):
        cut = total - sum(len(hit.numbers[:most]) for hit in found.hits[:count])
        files = f" and {counted(len(rows) - count, 'file')}" if count < len(rows) else ""
        notes = [*caveats, f"{counted(cut, 'line')}{files} not listed"] if cut else caveats
        text = "\n".join([_header(subject, found, notes), *rows[:count]])
        if len(text) <= room:
            return text
    return ""


def caveats_of(found: Occurrences, is_current: bool) -> list[str]:
    """Why the occurrences may not be all."""
    caveats = []
    if found.unread:
        caveats.append(f"{counted(found.unread, 'more file')} may have it")
    if found.stale:
        caveats.append(f"{counted(found.stale, 'changed file')} not searched")
    if not is_current:
        caveats.append("the index is behind the disk, so there may be more")
    return caveats


def _header(subject: str, found: Occurrences, caveats: list[str]) -> str:
    total = sum(len(hit.numbers) for hit in found.hits)
    lines = f"{counted(total, 'line')} with {subject}"
    if caveats:
        return f"{lines} in {counted(len(found.hits), 'indexed file')} ({'; '.join(caveats)}):"
    if total == 1:
        return f"The only line with {subject} in indexed files:"
    return f"All {lines} in indexed files ({counted(len(found.hits), 'file')}):"


def row_of(hit: Hit, prefix: str, most: int | None) -> str:
    listed = hit.numbers[:most]
    more = ",…" if listed != hit.numbers else ""
    return f"{_path(hit, prefix)}:{','.join(map(str, listed))}{more}"


def _has_line(audience: Audience, hit: Hit, number: int) -> bool:
    return audience.seen.holds(hit.file.path, [line_hash(hit.lines[number - 1])])


def _path(hit: Hit, prefix: str) -> str:
    return redact(printable(prefix + hit.file.path))


def clipped(line: str, subject: str) -> str:
    """The line without its indent. Of a long one, the part around the subject."""
    line = line.strip()
    latest = max(len(line) - MAX_LINE_CHARS, 0)
    start = min(max(line.find(subject) - MAX_LINE_CHARS // 4, 0), latest)
    before = "…" if start else ""
    after = "…" if start < latest else ""
    return before + printable(line[start : start + MAX_LINE_CHARS].replace("\t", " ")) + after


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
