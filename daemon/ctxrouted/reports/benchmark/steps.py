"""Turning recorded tool calls into steps on a repository's files."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import msgspec

from ctxroute.agents.claude.exchanges import Exchange, RecordedCall
from ctxroute.agents.events import Action
from ctxrouted.memory.shell_lookups import Search, lookups_in
from ctxrouted.reports.benchmark.repository import Tree
from ctxrouted.reports.benchmark.turns import Step

MAX_SEARCH_LINES = 300

_OTHER_DELEGATES = ("Workflow", "SendMessage")
_WORKTREE = re.compile(r"^(\.claude/worktrees|\.worktrees)/[^/]+/")
_NUMBERED_LINE = re.compile(r"^ *(\d{1,9})[\t→]", re.MULTILINE)
_HIT_NUMBER = re.compile(r"(\d{1,9}):")


@dataclass(frozen=True)
class Use:
    """One thing that a call did. A shell script may do several."""

    do: Literal["search", "read", "edit", "delegate"]
    source: RecordedCall
    path: str = ""
    pattern: str = ""
    lines: tuple[int, int] | None = None


def uses_in(exchange: Exchange, tree: Tree, start: str) -> list[Use]:
    """List what an exchange's calls did, with paths from the repository's root. Files outside it are left out.

    `start` is the folder in which the conversation began.
    """
    uses = [use for recorded in exchange.calls for use in _uses_of(recorded)]
    folders = [start, *sorted({recorded.cwd for recorded in exchange.calls})]
    root = _likeliest_root(folders, [use.path for use in uses], tree)
    located = []
    for use in uses:
        path = _inside(root, use.path)
        if not use.path:
            located.append(use)
        elif path in tree or (path and use.source.call.action != Action.SHELL):
            located.append(replace(use, path=path))
    return located


def steps_of(uses: list[Use], tree: Tree) -> list[Step]:
    """Describe the uses as steps. Those of files that the tree lacks are left out."""
    rounds: dict[str, int] = {}
    steps = []
    for use in uses:
        call = use.source.call
        number = rounds.setdefault(use.source.request, len(rounds))
        step = Step(use.do, number, use.source.agent, pattern=use.pattern, path=use.path, lines=use.lines)
        if use.do == "search":
            found = _files_printed(use.source.result.output, tree)
            steps.append(msgspec.structs.replace(step, glob=call.tool == "Glob", found=found))
        elif use.do == "delegate":
            kind = call.agent_type if call.action == Action.DELEGATE else call.tool
            steps.append(msgspec.structs.replace(step, id=call.id, type=kind, prompt=call.text))
        elif use.path in tree:
            steps.append(step)
    return steps


def _uses_of(recorded: RecordedCall) -> Iterator[Use]:
    call = recorded.call
    if call.action == Action.SHELL:  # a search that finds nothing fails, and still counts
        for lookup in lookups_in(call.text, recorded.cwd):
            if isinstance(lookup, Search):
                yield Use("search", recorded, pattern=lookup.pattern)
            else:
                yield Use("read", recorded, lookup.path, lines=lookup.lines)
    elif recorded.result.failed:
        return
    elif call.action == Action.SEARCH:
        yield Use("search", recorded, pattern=call.text)
    elif call.action == Action.DELEGATE or call.tool in _OTHER_DELEGATES:
        yield Use("delegate", recorded)
    elif call.action == Action.READ and call.path:
        numbers = _NUMBERED_LINE.findall(recorded.result.output)
        lines = (int(numbers[0]), int(numbers[-1])) if numbers else None
        yield Use("read", recorded, os.path.normpath(call.path), lines=lines)
    elif recorded.replacements and call.path:
        yield Use("edit", recorded, os.path.normpath(call.path))


def _likeliest_root(folders: list[str], paths: list[str], tree: Tree) -> str:
    """Of these folders and their parents, the one under which most of the paths are files of the tree."""
    roots = [str(root) for folder in map(Path, folders) for root in (folder, *folder.parents)]
    return max(roots, key=lambda root: sum(_inside(root, path) in tree for path in paths))


def _inside(root: str, path: str) -> str:
    """The path from the root, or from a worktree in it. Empty if it is elsewhere."""
    if not path.startswith(f"{root}/"):
        return ""
    return _WORKTREE.sub("", path.removeprefix(f"{root}/"))


def _files_printed(output: str, tree: Tree) -> dict[str, list[int]]:
    """The tree's files in a search's output, each with its line numbers."""
    found: dict[str, list[int]] = {}
    for line in output.split("\n")[:MAX_SEARCH_LINES]:
        name, _, rest = line.partition(":")
        parts = name.strip().split("/")
        endings = ("/".join(parts[first:]) for first in range(len(parts)))
        if path := next((ending for ending in endings if ending in tree), None):
            numbers = found.setdefault(path, [])
            if number := _HIT_NUMBER.match(rest):
                numbers.append(int(number[1]))
    return found
