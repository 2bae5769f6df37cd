"""Comparing a turn's recorded edits with a tree."""

import difflib
import hashlib

from ctxroute.agents.claude.exchanges import Replacement
from ctxrouted.reports.benchmark.repository import Repository, Tree
from ctxrouted.reports.benchmark.steps import Use


def originals_match(uses: list[Use], tree: Tree) -> list[bool]:
    """Say for each edited file whose earlier text was recorded whether the tree has just that text."""
    originals: dict[str, str | None] = {}
    for use in uses:
        if use.do == "edit" and use.path in tree:
            originals.setdefault(use.path, use.source.result.before)
    return [_is_blob(text, tree[path]) for path, text in originals.items() if text and "REDACTED" not in text]


def lines_edited(uses: list[Use], tree: Tree, repository: Repository) -> dict[str, list[int]] | None:
    """Return the changed lines of each edited file, or None if one of the files holds its edits already."""
    by_path: dict[str, list[Replacement]] = {}
    for use in uses:
        if use.do == "edit" and use.path in tree:
            by_path.setdefault(use.path, []).extend(use.source.replacements)
    changed = {}
    for path, replacements in by_path.items():
        before = repository.blob(tree[path]).decode(errors="replace").replace("\r\n", "\n")
        after = before
        is_held = True
        for replacement in replacements:
            is_held = is_held and _holds(after, replacement)
            after = _applied(after, replacement)
        if is_held:
            return None
        changed[path] = _changed_lines(before, after)
    return changed


def _is_blob(text: str, name: str) -> bool:
    data = text.encode()
    algorithm = "sha1" if len(name) == 40 else "sha256"
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data)).hexdigest() == name


def _holds(text: str, change: Replacement) -> bool:
    if change.old is None:
        return change.new == text
    return bool(change.new) and change.new in text and (change.old in change.new or change.old not in text)


def _applied(text: str, change: Replacement) -> str:
    """The text after a change, if that fits."""
    if change.old is None:
        return change.new
    if change.everywhere or text.count(change.old) == 1:
        return text.replace(change.old, change.new)
    return text


def _changed_lines(before: str, after: str) -> list[int]:
    """The lines of `before` that change. An insertion counts as the line before it."""
    old = before.removesuffix("\n").split("\n")
    new = after.removesuffix("\n").split("\n")
    lines: set[int] = set()
    for tag, start, end, _, _ in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag != "equal":
            lines.update(range(start + 1, end + 1) or [max(start, 1)])
    return sorted(lines)
