"""Finding dead references. Docs also name other projects' code, so git must show that the thing once existed."""

import os
import posixpath
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from ctxroute.privacy.redact import redact
from ctxroute.repo.git import git
from ctxroute.repo.roles import Role, role_of
from ctxroute.text.terms import is_compound
from ctxroute.text.wrapper import printable
from ctxrouted.handlers.guardrails.doc_search import holders, in_docs
from ctxrouted.index.keys import Field, keys_of
from ctxrouted.index.loader import Loader
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.pack.packer import Sources

PAST_COMMITS = 300
MAX_COMMIT_FILES = 20
MAX_NAMES = 40
JUST_NOW_SECONDS = 120

IsHidden = Callable[[str], bool]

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


def killed_by_last_commit(snapshot: Snapshot, loader: Loader, is_hidden: IsHidden) -> list[DeadReference]:
    options = ("-1", "--name-status", "--no-renames", "--diff-filter=DM", "--no-walk", "-z", "--format=%ct")
    at, *fields = os.fsdecode(git(snapshot.root, "log", *options, "HEAD", "--", seconds=0.3) or b"0").split("\0")
    if time.time() - int(at.strip() or 0) > JUST_NOW_SECONDS:  # the command committed elsewhere
        return []
    paths = fields[1::2][:MAX_COMMIT_FILES]
    gone = [path for path in paths if not os.path.lexists(snapshot.root / path)]
    for path in (path for path in paths if role_of(path) == Role.SOURCE and not is_hidden(path)):
        before = loader.document(path, (git(snapshot.root, "cat-file", "blob", f"HEAD^:{path}") or b"")[:1_000_000])
        names = _undefined(snapshot, [symbol.name for symbol in before.all_symbols()])
        gone += [name for name in names if not (is_compound(name) and _is_in_code(snapshot, name))]
    # A plain word is a reference only where it is marked as code.
    places = (
        (name, in_docs(snapshot, name, is_hidden, "`" * (name.isalpha() and not is_compound(name))))
        for name in gone[:MAX_NAMES]
    )
    return sorted({DeadReference(file.path, line, name) for name, found in places for file, line in found})


def dead_references(snapshot: Snapshot, is_hidden: IsHidden) -> list[DeadReference]:
    recent = (f"--max-count={PAST_COMMITS}", "--no-renames", "--format=")
    deleted = os.fsdecode(git(snapshot.root, "log", *recent, "--diff-filter=D", "--name-only", "-z") or b"").split("\0")
    patches = (
        git(snapshot.root, "log", *recent, "-p", "-U0", "--diff-filter=M", "--no-ext-diff", "--no-textconv") or b""
    )
    patches += git(snapshot.root, "log", *recent, "-p", "--diff-filter=D", "--no-ext-diff", "--no-textconv") or b""
    paths = {path for path in deleted if path and not os.path.lexists(snapshot.root / path)}
    removed = _undefined(snapshot, list({name.decode() for name in _REMOVED_DEFINITION.findall(patches)}))
    names = {name for name in removed if is_compound(name) and not _is_in_code(snapshot, name)}
    dead = set()
    for doc, line, text in _marked_in_docs(snapshot, is_hidden) if paths or names else ():
        as_paths = {text.removeprefix("./"), posixpath.normpath(posixpath.join(posixpath.dirname(doc), text))}
        if (as_paths & paths and not any(map(snapshot.file, as_paths))) or (
            (name := _NAME.fullmatch(text)) and name[1] in names
        ):
            dead.add(DeadReference(doc, line, text))
    return sorted(dead)


def _marked_in_docs(snapshot: Snapshot, is_hidden: IsHidden) -> Iterator[tuple[str, int, str]]:
    """What stands in backticks, and the targets of links. Changelogs are not docs: they speak of the past."""
    for slot in (snapshot.facts["role"] == Role.DOC).nonzero()[0]:
        file, sources = snapshot.at(slot), Sources(snapshot.root)
        if not is_hidden(file.path) and sources.is_fresh(file):
            for number, line in enumerate(sources.lines[file.path], 1):
                yield from ((file.path, number, code or unquote(link)) for code, link in _MARKED.findall(line))


def _undefined(snapshot: Snapshot, names: list[str]) -> list[str]:
    defined = set(snapshot.postings.find(keys_of(Field.DEFINES, names)).key.tolist())
    return [name for index, name in enumerate(names) if index not in defined and name.isidentifier()]


def _is_in_code(snapshot: Snapshot, name: str) -> bool:
    """It may live on as an alias, an import or a setting."""
    return bool((snapshot.facts["role"][holders(snapshot, name)] == Role.SOURCE).any())
