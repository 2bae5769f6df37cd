"""Mending a name that is one slip of the finger away from one that the project defines."""

import re
import string

import numpy as np

from ctxroute.text.query import Query, parse_query
from ctxroute.text.terms import terms_of
from ctxrouted.index.keys import Field, keys_of
from ctxrouted.index.snapshot import Snapshot

MIN_LETTERS = 6  # shorter names have too many neighbours
MAX_LETTERS = 40
MAX_NAMES = 2  # each costs about half a millisecond


def with_typos_mended(snapshot: Snapshot, query: Query) -> Query:
    """Only names in the first line that occur nowhere in the project are tried. The typed form stays as well."""
    names = sorted(n for n in query.names if MIN_LETTERS <= len(n) <= MAX_LETTERS and n in query.first_line)
    whole = {name: terms[-1] for name in names if (terms := terms_of(name))}
    known = set(snapshot.postings.find(keys_of(Field.TEXT, whole.values())).key.tolist())
    text = query.text
    for name in [name for index, name in enumerate(whole) if index not in known][:MAX_NAMES]:
        variants = _variants(name)
        meant = {variants[key] for key in np.unique(snapshot.postings.find(keys_of(Field.DEFINES, variants)).key)}
        if len(meant) == 1:
            text = re.sub(rf"(?a)\b{name}\b", f"`{meant.pop()}` {name}", text, count=1)
    return query if text == query.text else parse_query(text)


def _variants(name: str) -> list[str]:
    """With a letter left out, two swapped, one changed, or one added."""
    cuts = [(name[:at], name[at:]) for at in range(len(name) + 1)]
    return [
        *(head + tail[1:] for head, tail in cuts),
        *(head + tail[1:2] + tail[:1] + tail[2:] for head, tail in cuts),
        *(head + letter + tail[skip:] for head, tail in cuts for letter in string.ascii_lowercase for skip in (0, 1)),
    ]
