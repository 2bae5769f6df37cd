"""From a table that a prompt speaks of to its place in the database's current schema."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from ctxroute.repo.roles import Role
from ctxroute.text.query import Query
from ctxroute.text.terms import WORD, terms_in, terms_of
from ctxrouted.engine.view import View
from ctxrouted.index.keys import Field, keys_of
from ctxrouted.index.loader import File
from ctxrouted.rank.situation import Lead

MAX_TABLES = 2
MAX_SCHEMAS = 2

_CUE = re.compile(
    r"\b(?:columns?|schema|migrations?|foreign key|index on|(?:db|database) table|table ha(?:s|ve))\b", re.I
)
_SCHEMA = re.compile(r"(?:schema|structure)\.(?:sql|prisma)$|(?:^|/)(?:db|database)/schema\.(?:rb|[jt]s)$")
_SCHEMA_TERMS = keys_of(Field.STEM, terms_in("schema structure"))


def table_leads(view: View, query: Query) -> Iterator[Lead]:
    if not _CUE.search(query.first_line):
        return
    words = WORD.findall(query.first_line)
    meant = {terms[-1]: len(terms) for name in (*words, *map("_".join, pairwise(words))) if (terms := terms_of(name))}
    tables = [
        (meant[terms[-1]], Lead(f"The table {symbol.name}", "is defined at", ((file.path, symbol.line),)))
        for file in islice(_schemas(view), MAX_SCHEMAS)
        for symbol in file.document.all_symbols()
        if symbol.parent < 0 and symbol.name.isidentifier() and (terms := terms_of(symbol.name)) and terms[-1] in meant
    ]
    longest = max((length for length, _ in tables), default=0)
    yield from islice({lead.subject: lead for length, lead in tables[::-1] if length == longest}.values(), MAX_TABLES)


def _schemas(view: View) -> Iterator[File]:
    snapshot = view.snapshot
    slots = snapshot.postings.find(_SCHEMA_TERMS).slot
    sources = slots[snapshot.facts["role"][slots] == Role.SOURCE].tolist()
    files = (view.at(slot) for slot in sources if _SCHEMA.search(snapshot.at(slot).path))
    return (file for file in files if file and view.lines(file))
