"""Finding exact text in a project's docs, without reading those that cannot hold it."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from ctxroute.repo.roles import Role
from ctxroute.text.terms import terms_in
from ctxrouted.index.keys import Field, keys_of
from ctxrouted.index.loader import File
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.pack.packer import Sources

MAX_DOCS = 12


def holders(snapshot: Snapshot, text: str) -> np.ndarray:
    """The slots of the files that hold every term of the text."""
    terms = set(terms_in(text))
    counts = np.bincount(snapshot.postings.find(keys_of(Field.TEXT, terms)).slot, minlength=1)
    return np.flatnonzero(counts == (len(terms) or -1))


def in_docs(
    snapshot: Snapshot, text: str, is_hidden: Callable[[str], bool], around: str = ""
) -> Iterator[tuple[File, int]]:
    """Each doc that holds the text as whole words, after `around` if that is given, with the first such line."""
    slots, sources = holders(snapshot, text), Sources(snapshot.root)
    pattern = re.compile(rf"(?<![\w-]){re.escape(around + text)}(?![\w-])")
    for slot in slots[snapshot.facts["role"][slots] == Role.DOC][:MAX_DOCS]:
        file = snapshot.at(slot)
        if not is_hidden(file.path) and sources.is_fresh(file):
            lines = (
                number
                for number, line in enumerate(sources.lines[file.path], 1)
                if text in line and pattern.search(line)
            )
            yield from ((file, number) for number in islice(lines, 1))
