"""Finding dead references. Docs also name other projects' code, so git must show that the thing once existed."""

import os
import posixpath
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from ctxroute.privacy.redact import redact
from ctxroute.repo.git import git
from ctxroute.repo.roles import Role, role_of
from ctxroute.text.terms import is_compound
from ctxroute.text.wrapper import printable
from ctxrouted.engine.facts.occurrences import holds
from ctxrouted.engine.view import View
from ctxrouted.handlers.guardrails.tense import is_a_record, speaks_of_the_present
from ctxrouted.index.dialects import language_of
from ctxrouted.index.loader import File, Loader

PAST_COMMITS = 300
MAX_COMMIT_FILES = 20
MAX_NAMES = 40
JUST_NOW_SECONDS = 120


_MARKED = re.compile(r"`([^`\s]{3,200})`|\]\(([^)#\s]{3,200})")
_NAME = re.compile(r"(?:\w+(?:\.|::|#))*(\w+)(?:\(\))?")
_REMOVED_DEFINITION = re.compile(
    rb"^-[^\n]{0,80}?\b(?:def|class|function|func|fn|fun|struct|enum|trait|interface|type|const) "
    rb"(?:\([^)\n]{0,80}\) )?(\w+)",
    re.MULTILINE,
)


@dataclass(frozen=True, order=True)
class DeadReference:
    path: str
    line: int
    name: str

    def __str__(self) -> str:
        return redact(f"{printable(self.path)}:{self.line} {printable(self.name)}")

    def line_now(self, view: View) -> int:
        """The first line that still has the name; 0 if none has."""
        file = view.file(self.path)
        lines = view.lines(file) if file else []
        return next((number for number, line in enumerate(lines, 1) if holds(line, self.name)), 0)


def killed_by_last_commit(view: View, loader: Loader) -> list[DeadReference]:
    options = ("-1", "--name-status", "--no-renames", "--diff-filter=DM", "--no-walk", "-z", "--format=%ct")
    at, *fields = os.fsdecode(git(view.root, "log", *options, "HEAD", "--", seconds=0.3) or b"0").split("\0")
    if time.time() - int(at.strip() or 0) > JUST_NOW_SECONDS:  # the command committed elsewhere
        return []
    paths = fields[1::2][:MAX_COMMIT_FILES]
    gone = [path for path in paths if not os.path.lexists(view.root / path)]
    for path in (path for path in paths if role_of(path) == Role.SOURCE and not view.visibility.hides(path)):
        data = (git(view.root, "cat-file", "blob", f"HEAD^:{path}") or b"")[:1_000_000]
        before = loader.document(data, language_of(path, data))
        names = _undefined(view, [symbol.name for symbol in before.all_symbols() if symbol.kind != "key"])
        gone += [name for name in names if not (is_compound(name) and view.is_in_source(name))]
    # A plain word is a reference only where it is marked as code.
    places = ((name, view.in_docs(name, "`" * (name.isalpha() and not is_compound(name)))) for name in gone[:MAX_NAMES])
    return sorted(
        {
            DeadReference(file.path, line, name)
            for name, found in places
            for file, line in found
            if not is_a_record(file.path) and speaks_of_the_present(view.lines(file), line)
        }
    )


def dead_references(view: View) -> list[DeadReference]:
    recent = (f"--max-count={PAST_COMMITS}", "--no-renames", "--format=")
    deleted = os.fsdecode(git(view.root, "log", *recent, "--diff-filter=D", "--name-only", "-z") or b"").split("\0")
    patches = git(view.root, "log", *recent, "-p", "-U0", "--diff-filter=M", "--no-ext-diff", "--no-textconv") or b""
    patches += git(view.root, "log", *recent, "-p", "--diff-filter=D", "--no-ext-diff", "--no-textconv") or b""
    paths = {path for path in deleted if path and not os.path.lexists(view.root / path)}
    removed = _undefined(view, list({name.decode() for name in _REMOVED_DEFINITION.findall(patches)}))
    names = {name for name in removed if is_compound(name) and not view.is_in_source(name)}
    dead = set()
    for file, line, text in _marked_in_docs(view) if paths or names else ():
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(file.path), text))
        # A bare name may be that of a file which the reader is to make, or not to make.
        as_paths = {text.removeprefix("./"), beside} if "/" in text else set()
        is_gone = as_paths & paths and not any(map(view.file, as_paths))
        if is_gone or ((name := _NAME.fullmatch(text)) and name[1] in names):
            dead.add(DeadReference(file.path, line, text))
    return sorted(each for each in dead if speaks_of_the_present(view.lines(view.require(each.path)), each.line))


def _marked_in_docs(view: View) -> Iterator[tuple[File, int, str]]:
    """What stands in backticks, and the targets of links. Changelogs are not docs: they speak of the past."""
    for file in view.files(Role.DOC).values():
        for number, line in enumerate([] if is_a_record(file.path) else view.lines(file), 1):
            yield from ((file, number, code or _as_path(link)) for code, link in _MARKED.findall(line))


def _as_path(link: str) -> str:
    return unquote(link) if "/" in link else f"./{unquote(link)}"


def _undefined(view: View, names: list[str]) -> list[str]:
    return [name for name in view.undefined(names) if name.isidentifier()]
