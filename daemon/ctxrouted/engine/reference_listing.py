"""A name's references as text of a limited length."""

from ctxrouted.engine.facts.wording import counted
from ctxrouted.engine.references import Reference, References, shown_path


def listing(found: References, with_text: int, room: int) -> str:
    """The first places with their text, then a row of line numbers for each file, as far as `room` characters allow."""
    shown = found.places[:with_text]
    rows = [f"{shown_path(each.path)}:{each.line} ({each.label})\t{each.text(found.name)}" for each in shown]
    rest = _lines_by_file(found.places[with_text:])
    rows += ["The other lines, by file:"] * bool(rest)
    room -= sum(map(len, rows))
    for path, numbers in list(rest.items()):
        row = f"{shown_path(path)}:{','.join(map(str, numbers))}"
        if len(row) < room:
            room -= len(row) + 1
            rows.append(row)
            del rest[path]
    if rest:
        cut = f"{counted(sum(map(len, rest.values())), 'line')} in {counted(len(rest), 'file')}"
        rows.append(f"Cut for length: {cut}. `ctxroute graph callers` lists all.")
    return "\n".join([found.summary, *rows])


def _lines_by_file(places: list[Reference]) -> dict[str, list[int]]:
    lines: dict[str, list[int]] = {}
    for place in places:
        lines.setdefault(place.path, []).append(place.line)
    return {path: sorted(numbers) for path, numbers in lines.items()}
