"""Following an agent: what its request, its look-ups and its answer each say about the files."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ctxroute.repo.file_types import Content, file_type
from ctxroute.text.query import Mention, Query, mentions_in, parse_query
from ctxrouted.engine.leads.labels import label_leads
from ctxrouted.engine.leads.tables import table_leads
from ctxrouted.engine.leads.urls import url_leads
from ctxrouted.engine.view import View
from ctxrouted.memory.trail import with_answer, with_request, with_round
from ctxrouted.rank.situation import Lead, Read, Round, Trail

MAX_LINKED = 40
MAX_LINKING_CHARS = 30_000
MAX_ANSWER_CHARS = 4000
MAX_PATTERN_CHARS = 300

_REGEX_SIGNS = re.compile(r"\\[a-zA-Z]|\[[^\]]*\]|[*+?^$|(){}\\]")


def after_request(view: View, trail: Trail, query: Query) -> Trail:
    leads = (*url_leads(view, query.text), *label_leads(view, query), *table_leads(view, query))
    match = view.match(_with_leads(query, leads))
    attached = (view.at(named.slot) for named in match.named if named.mention.attached)
    linked = _linked(view, [Read(file.path, 0, 0) for file in attached if file])
    in_editor = tuple(file.path for file, _ in view.mentioned(mentions_in(query.in_editor)))
    return replace(with_request(trail, query, match, linked, in_editor), leads=leads)


def after_round(view: View, trail: Trail, done: Round) -> Trail:
    words = " ".join(_REGEX_SIGNS.sub(" ", search.pattern[:MAX_PATTERN_CHARS]) for search in done.searches)
    patterns = view.skim(parse_query(words))
    return with_round(trail, replace(done, patterns=patterns, linked=_linked(view, done.reads)))


def after_answer(view: View, trail: Trail, text: str) -> Trail:
    if len(text) > MAX_ANSWER_CHARS:  # a proposal comes last
        text = f"{text[: MAX_ANSWER_CHARS // 2]}\n{text[-MAX_ANSWER_CHARS // 2 :]}"
    query = parse_query(text)
    return with_answer(trail, text, view.skim(query), query.names)


def _with_leads(query: Query, leads: Sequence[Lead]) -> Query:
    """As if the request had given those places, which the ranker knows how to weigh."""
    places = dict.fromkeys(place for lead in leads for place in lead.places)
    inferred = (Mention(path, line, "", attached=False, is_inferred=True) for path, line in places)
    return replace(query, mentions=(*query.mentions, *inferred))


def _linked(view: View, reads: Sequence[Read]) -> tuple[str, ...]:
    """The files whose paths stand in the plans, docs and settings that were read. Code has its imports for that."""
    texts = []
    for path, first, last in reads:
        if file_type(path).content != Content.CODE and (file := view.file(path)):
            texts.append("\n".join(view.lines(file)[max(first - 1, 0) : last or None]))
    mentioned = view.mentioned(mentions_in("\n".join(texts)[:MAX_LINKING_CHARS]))
    return tuple(dict.fromkeys(file.path for file, named in mentioned if named.certainty >= 0.5))[:MAX_LINKED]
