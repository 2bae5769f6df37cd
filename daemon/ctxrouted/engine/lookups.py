"""What a batch of tool calls searched for, and which files and lines it found."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ctxroute.agents.events import Action, ToolCall, ToolResult
from ctxrouted.engine.view import View
from ctxrouted.memory import shell_lookups
from ctxrouted.memory.shell_lookups import lookups_in
from ctxrouted.rank.situation import Search

MAX_SEARCHES = 8
MAX_OUTPUT_LINES = 300
MAX_PATH_CHARS = 400

_HIT = re.compile(r"(?:(.+?):)??(\d{1,9}):")

Searched = tuple[shell_lookups.Search, str]  # with its output


def searches_in(calls: Iterable[tuple[ToolCall, ToolResult]], cwd: Path) -> list[Searched]:
    """One for each call that searched. A script's searches share its output, so they count as one."""
    searches = []
    for call, result in calls:
        if call.action == Action.SEARCH:
            folder = str(call.path or cwd)
            searches.append((shell_lookups.Search(call.text, call.tool == "Glob", (str(cwd), folder)), result.output))
        elif call.action == Action.SHELL:
            own = [each for each in lookups_in(call.text, str(cwd)) if isinstance(each, shell_lookups.Search)]
            if own:
                pattern = " ".join(each.pattern for each in own)
                places = tuple(dict.fromkeys(place for each in own for place in each.places))
                searches.append(
                    (shell_lookups.Search(pattern, all(each.by_name for each in own), places), result.output)
                )
    return searches[:MAX_SEARCHES]


def with_hits(view: View, searches: list[Searched]) -> tuple[Search, ...]:
    return tuple(
        Search(search.pattern, _hits(view, search.places, output), search.by_name) for search, output in searches
    )


def _hits(view: View, places: tuple[str, ...], output: str) -> dict[str, list[int]]:
    """The indexed files that lines of the output begin with, each with its line numbers."""
    inside = [os.path.relpath(os.path.realpath(place), view.root) for place in places]
    searched = [path for path in inside if view.file(path)]
    # Output from one file has no path before its lines.
    paths = {"": searched[0] if len(searched) == 1 else None}
    found: dict[str, list[int]] = {}
    for name, number in _names_and_numbers(output):
        if name not in paths:
            paths[name] = _indexed(view, name, inside)
        if path := paths[name]:
            found.setdefault(path, []).extend([number] if number else [])
    return found


def _names_and_numbers(output: str) -> Iterator[tuple[str, int]]:
    for line in output.split("\n", MAX_OUTPUT_LINES)[:MAX_OUTPUT_LINES]:
        head = line[:MAX_PATH_CHARS]
        if hit := _HIT.match(head):
            yield hit[1] or "", int(hit[2])
        elif name := head.partition(":")[0].strip():
            yield name, 0


def _indexed(view: View, name: str, folders: list[str]) -> str | None:
    """The indexed file that a printed name means, taken from one of these folders of the project."""
    if "\0" in name:
        return None
    if name.startswith("/"):
        candidates = [os.path.relpath(os.path.realpath(name), view.root)]
    else:
        # From the root, since a folder above it leads back in by the root's own name.
        joined = (os.path.normpath(f"{view.root}/{folder}/{name}") for folder in folders)
        candidates = [path.removeprefix(f"{view.root}/") for path in joined]
    return next((path for path in candidates if view.file(path)), None)
