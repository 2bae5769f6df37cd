"""Answers for someone who has asked for code, so that whether any is wanted is not in doubt."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ctxroute.config.settings import load_settings
from ctxroute.repo.roles import Role
from ctxroute.text.query import Query, parse_query
from ctxrouted.arrays import Floats
from ctxrouted.engine.project import Project
from ctxrouted.engine.routing import Request, facts_of, situation_of
from ctxrouted.engine.view import View
from ctxrouted.index.loader import File
from ctxrouted.pack.budget import MAX_PARTS, Budget
from ctxrouted.pack.packer import Audience
from ctxrouted.pack.plan import plan
from ctxrouted.pack.stakes import SEARCHED
from ctxrouted.rank.match import Match
from ctxrouted.rank.network import softmax
from ctxrouted.rank.ranking import RankedFile, Ranking
from ctxrouted.rank.situation import Situation

SPANS_PER_RESULT = 3
CLOSE = 0.3  # the probability that the words are about this code, from which a search gives code
NEAREST = 5
# Chosen on the concept questions.
MEANING_WEIGHT = 2
SOURCE_LEAD = 2  # in standard deviations; prose is nearer to any question than code is


@dataclass(frozen=True)
class Result:
    path: str
    score: float
    spans: tuple[tuple[int, int], ...]  # first and last lines, best first


def search(project: Project, text: str, limit: int) -> list[Result]:
    return results_of(*_ranked(project.view(), project, parse_query(text)), limit)


def results_of(situation: Situation, ranking: Ranking, limit: int) -> list[Result]:
    return [
        Result(ranked.file.path, round(ranked.probability, 6), tuple(ranked.best_spans(SPANS_PER_RESULT)))
        for ranked in _matching(situation, ranking)[:limit]
    ]


def code_of(project: Project, text: str) -> str:
    """The likeliest code and the exact facts; only paths if the words are not about this code. Empty if none match."""
    view = project.view()
    query = parse_query(text)
    situation, forecast = _ranked(view, project, query)
    ranking = Ranking(tuple(_matching(situation, forecast)))
    budget = Budget(load_settings(view.root).budget_tokens, MAX_PARTS)
    remarks = [fact.text for fact in facts_of(view, query, situation, Audience(), budget)]
    stakes = SEARCHED
    remembered = situation.remembered
    if forecast.about_code < CLOSE and not (remembered.topic or remembered.keyword):
        stakes = replace(stakes, code_probability=math.inf, max_paths=NEAREST)
        remarks += ["Nothing matches closely. The nearest files may be unrelated."] * bool(ranking.files)
    return view.pack(lambda room, window: plan(ranking, room, window, stakes), budget, Audience(), remarks).text


def _ranked(view: View, project: Project, query: Query) -> tuple[Situation, Ranking]:
    situation = situation_of(view, Request(query), project.memory)
    return situation, view.forecast(situation)


def _matching(situation: Situation, ranking: Ranking) -> list[RankedFile]:
    """The files that the words or the user's keywords lead to, best first, each with its chance of being the one.

    The forecast also counts files that an agent opens along the way, so its odds are weighed by the match.
    """
    match = situation.trail.request
    remembered = situation.remembered
    shares = match.files.shares(len(match.files.paths)) if match.has_known_words else {}
    shares |= {
        path: max(shares.get(path, 0), score) for path, score in {**remembered.topic, **remembered.keyword}.items()
    }
    files = [ranked for ranked in ranking.files if ranked.file.path in shares]
    if not files:
        return []
    merits = np.log([ranked.probability * shares[ranked.file.path] + 1e-18 for ranked in files]) / 2
    chances = softmax(merits + _by_meaning(match, [ranked.file for ranked in files])).tolist()
    rescaled = [replace(ranked, probability=p, to_change=p, soon=0) for ranked, p in zip(files, chances, strict=True)]
    return sorted(rescaled, key=lambda ranked: -ranked.probability)


def _by_meaning(match: Match, files: list[File]) -> Floats:
    """What the vectors add to each file's log-odds: the more, the less the words seem to be about the code."""
    is_source = np.array([file.role == Role.SOURCE for file in files])
    likeness = match.files.of([file.path for file in files], "")["spans_meaning"] + SOURCE_LEAD * is_source
    gains: Floats = MEANING_WEIGHT * (1 - match.about_code) * np.nan_to_num(likeness)
    return gains
