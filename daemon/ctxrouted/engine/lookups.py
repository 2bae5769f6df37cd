"""What a batch of tool calls searched for, and which files and lines it found."""

import os
from collections.abc import Iterable
from pathlib import Path

from ctxroute.agents.events import Action, ToolCall, ToolResult
from ctxrouted.engine.view import View
from ctxrouted.memory import shell_lookups
from ctxrouted.memory.search_output import hits_in
from ctxrouted.memory.shell_lookups import lookups_in
from ctxrouted.rank.situation import Search

MAX_SEARCHES = 8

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
    return tuple(_with_hits(view, search, output) for search, output in searches)


def _with_hits(view: View, search: shell_lookups.Search, output: str) -> Search:
    """With the indexed files that lines of the output begin with, each with its line numbers."""
    inside = [os.path.relpath(os.path.realpath(place), view.root) for place in search.places]
    searched = [path for path in inside if view.file(path)]
    within = searched[0] if len(searched) == 1 else ""
    paths: dict[str, str | None] = {"": within}  # output from one file has no path before its lines
    found: dict[str, list[int]] = {}
    for name, number in hits_in(output):
        if name not in paths:
            paths[name] = _indexed(view, name, inside)
        if path := paths[name]:
            found.setdefault(path, []).extend([number] if number else [])
    return Search(search.pattern, found, search.by_name, within)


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
