"""How an agent's trail grows. It is kept in memory only: after a restart, a conversation goes on without it."""

import re
from collections import defaultdict
from dataclasses import replace

from ctxroute.text.query import Query
from ctxrouted.rank.manner import manner_of
from ctxrouted.rank.match import NO_SKIM, Match, Scored
from ctxrouted.rank.nearness import FADING
from ctxrouted.rank.situation import Round, Trail

MAX_ROUNDS = 60
MAX_EARLIER = 60
IN_EDITOR = 0.3  # the file that is open in the editor counts as much as a fair match of the request before

_ASKS = re.compile(r"\?\W{0,3}$")


def with_request(
    trail: Trail, query: Query, match: Match, linked: tuple[str, ...] = (), in_editor: tuple[str, ...] = ()
) -> Trail:
    """The trail as a new turn begins."""
    earlier = defaultdict(float, {path: FADING * score for path, score in trail.earlier.items()})
    for path, share in trail.request.files.shares(10).items():
        earlier[path] += share
    for search in (search for each in trail.rounds for search in each.searches):
        for path in search.found:
            earlier[path] += 0.5 / len(search.found)
    for path in in_editor:
        earlier[path] += IN_EDITOR
    wording = {
        **trail.wording,
        **manner_of(query),
        "attachments": sum(named.mention.attached for named in match.named),
    }
    kept = dict(sorted(earlier.items(), key=lambda pair: -pair[1])[:MAX_EARLIER])
    return replace(
        trail,
        request=match,
        wording=wording,
        linked=linked,
        leads=(),
        rounds=(),
        earlier=kept,
        turns=trail.turns + 1,
        rounds_before=len(trail.rounds),
        opening=query.first_line,
        in_editor=in_editor,
    )


def with_round(trail: Trail, new: Round) -> Trail:
    rounds = trail.rounds[-MAX_ROUNDS:]
    if new.searches:  # only the last few are asked about, and each is large
        rounds = (*(replace(each, patterns=NO_SKIM) for each in rounds[:-3]), *rounds[-3:])
    return replace(trail, rounds=(*rounds, new))


def with_answer(trail: Trail, text: str, about: Scored, names: frozenset[str]) -> Trail:
    """The trail as the agent ends a turn with this message."""
    wording = {**trail.wording, "answer_chars": len(text), "answer_asks": bool(_ASKS.search(text[-20:].strip()))}
    return replace(trail, answer=about, proposed=names, wording=wording)
