"""Which project a conversation means when it was begun above several, or in the home folder."""

import os
import time
from pathlib import Path

from ctxroute.agents.events import Place
from ctxroute.config import switches
from ctxroute.text.query import Query
from ctxroute.text.terms import terms_in
from ctxrouted.engine.projects import Projects
from ctxrouted.engine.routing import Request, route_in
from ctxrouted.pack.packer import NEEDS_CODE

MAX_CANDIDATES = 6  # each has to be loaded
WAIT_SECONDS = 0.3
NAMED_MERIT = 3.0
LEARNED_MERIT = 2.0


def candidates_below(projects: Projects, folder: Path, query: Query | None = None) -> list[Path]:
    """The known projects below the folder: those that the prompt names, then the most recently used."""
    above = os.path.realpath(folder).rstrip("/") + "/"
    roots = [root for root in projects.memory.known_projects() if str(root).startswith(above)]
    usable = [root for root in roots if os.path.isdir(root) and not switches.why_off(root)]
    return sorted(usable, key=lambda root: not (query and _is_named(root, query)))[:MAX_CANDIDATES]


def choose(projects: Projects, roots: list[Path], query: Query, place: Place) -> Path | None:
    """None if the prompt is about none of them."""
    deadline, merits = time.monotonic() + WAIT_SECONDS, {}
    for index in [projects.open(root) for root in roots]:
        merits[index.root] = NAMED_MERIT * _is_named(index.root, query)
        if snapshot := index.current(max(deadline - time.monotonic(), 0)):
            routed = route_in(snapshot, Request(query, place, projects.memory.of(index.root)))
            learned = routed.recollection and (routed.recollection.topic or routed.recollection.keyword)
            if routed.ranking.needs_code >= NEEDS_CODE:
                merits[index.root] += routed.ranking.needs_code * routed.ranking.fit + LEARNED_MERIT * bool(learned)
    best = max(merits, key=lambda root: merits[root])
    return best if merits[best] > 0 else None


def _is_named(root: Path, query: Query) -> bool:
    terms = terms_in(root.name.replace("-", " ").replace("_", " "))
    return bool(terms) and all(term in query.terms for term in terms)
