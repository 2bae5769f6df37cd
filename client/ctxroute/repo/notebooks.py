"""A Jupyter notebook as text: the source of each cell under a heading, and none of the outputs."""

import json
import re

LINES_COUNTED = "a notebook's lines are counted in its cells' source"
HEADING = re.compile(r"# %% (cell \d+) \[(\w+)\]")


def cells_of(text: str) -> bytes | None:
    """None if it is no notebook."""
    try:
        cells = [_cell(number, cell) for number, cell in enumerate(json.loads(text)["cells"], 1)]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    return "\n".join(cells).encode(errors="replace")


def _cell(number: int, cell: dict[str, str]) -> str:
    # Claude Code's notebook tools call a cell that has no id by its place.
    name = cell.get("id", f"cell-{number - 1}")
    return f"# %% cell {number} [{cell['cell_type']}] id={name}\n{''.join(cell['source']).rstrip()}\n"
