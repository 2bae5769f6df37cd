"""Which project an event belongs to, also when its conversation was begun above several, or in the home folder."""

import contextlib
import os
import time
from pathlib import Path

from ctxroute.agents.events import Event, SessionStarted
from ctxroute.config import switches
from ctxroute.repo.project import marked_root
from ctxroute.text.query import Query
from ctxroute.text.terms import terms_in
from ctxrouted.engine.engine import Engine
from ctxrouted.engine.project import NotReady, Project, require_access
from ctxrouted.engine.routing import Request, situation_of
from ctxrouted.engine.sessions import Session
from ctxrouted.memory import registry

MAX_CANDIDATES = 6  # each has to be loaded
WAIT_SECONDS = 0.3
NAMED_MERIT = 3.0
LEARNED_MERIT = 2.0
ABOUT_CODE = 0.65  # past even odds, since the choice holds for the whole conversation


def root_for(engine: Engine, session: Session, event: Event, query: Query | None) -> Path | None:
    """The root of the event's project, if it has one. `query` is given for a prompt."""
    place = event.place
    if not (place.cwd.is_absolute() and os.path.isdir(place.cwd)):
        if query:
            require_access(place.cwd)
        return session.root
    if root := marked_root(place.cwd, place.start) or session.root:
        return root
    roots = _known_below(engine, place.start or place.cwd, query)
    if not roots:
        return place.root()
    projects = [Project(engine, root, place) for root in roots]
    if query or isinstance(event, SessionStarted):
        for project in projects:
            project.load()
    if query is None:
        return None
    session.root = _choose(projects, query)
    # A folder may also hold repositories that are not known yet. Those are found by indexing it as a whole.
    holds_unknown = any(git.parent.resolve() not in roots for git in place.cwd.glob("*/.git"))
    return session.root or (place.root() if holds_unknown else None)


def _known_below(engine: Engine, folder: Path, query: Query | None) -> list[Path]:
    """The known projects below the folder: those that the prompt names, then the most recently used."""
    above = os.path.realpath(folder).rstrip("/") + "/"
    roots = [root for root in registry.paths(engine.memory.store) if str(root).startswith(above)]
    usable = [root for root in roots if os.path.isdir(root) and not switches.why_off(root)]
    return sorted(usable, key=lambda root: not (query and _is_named(root, query)))[:MAX_CANDIDATES]


def _choose(projects: list[Project], query: Query) -> Path | None:
    """The root of the project that the prompt is about, if any."""
    deadline = time.monotonic() + WAIT_SECONDS
    merits = {}
    for project in projects:
        merits[project.root] = NAMED_MERIT * _is_named(project.root, query)
        with contextlib.suppress(NotReady):
            view = project.view(max(deadline - time.monotonic(), 0))
            situation = situation_of(view, Request(query), project.memory)
            match = situation.trail.request
            merits[project.root] += LEARNED_MERIT * bool(situation.remembered.topic or situation.remembered.keyword)
            if match.about_code >= ABOUT_CODE:
                merits[project.root] += match.about_code * match.fit
    best = max(merits, key=lambda root: merits[root])
    return best if merits[best] > 0 else None


def _is_named(root: Path, query: Query) -> bool:
    terms = terms_in(root.name.replace("-", " ").replace("_", " "))
    return bool(terms) and all(term in query.terms for term in terms)
