"""Examples for the forecast's trees, from recorded conversations and from single tasks."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ctxroute.text.query import parse_query
from ctxrouted.arrays import Floats
from ctxrouted.index.document import SpanColumn
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.memory.trail import with_request
from ctxrouted.rank.forecast import PASSAGES_CHARS, Models
from ctxrouted.rank.match import match
from ctxrouted.rank.network import Features
from ctxrouted.rank.passages import passage_features
from ctxrouted.rank.prospects import find_prospects
from ctxrouted.rank.situation import Situation, Trail
from ctxrouted.rank.trees import rows_for
from ctxrouted.reports.benchmark.turns import Turn
from fitting.corpus import Case, Corpus
from fitting.manifest import MadeUp
from fitting.timelines import Moment, moments
from fitting.variations import with_variations

# The share of unwanted files that is kept; each stands for those that are not.
KEPT_AT_REQUEST = 0.35
KEPT_LATER = 0.1
MAX_ROUNDS = 25  # of a turn; the few longer ones would outweigh all others
MAX_SPANS = 60


@dataclass(frozen=True)
class Rows:
    """Some examples for one or two of the forests."""

    repository: str
    source: str  # "request", "round", or a group of tasks
    names: tuple[str, ...]
    rows: Floats
    weights: Floats
    labels: dict[str, Floats]  # by forest


def from_run(corpus: Corpus, run: list[Turn], models: Models) -> list[Rows]:
    chance = np.random.default_rng(0)
    return [rows for moment in moments(corpus, run, models) for rows in _of_moment(moment, chance)]


def from_tasks(corpus: Corpus, repository: str, models: Models, made_up: MadeUp) -> list[Rows]:
    """`models` holds the networks fitted without this repository. Half of the tasks go without vectors."""
    chance = np.random.default_rng(0)
    coin = random.Random(repository)
    cases = with_variations(corpus, repository, made_up)
    plain = ((case, snapshot if coin.random() < 0.5 else replace(snapshot, vectors=None)) for case, snapshot in cases)
    return [rows for case, snapshot in plain if (rows := _of_task(case, snapshot, models, chance))]


def _of_task(case: Case, snapshot: Snapshot, models: Models, chance: np.random.Generator) -> Rows | None:
    query = parse_query(case.task.prompt)
    trail = with_request(Trail(), query, match(snapshot, query, lambda _: False, models.networks_for(snapshot)))
    if (prospects := find_prospects(snapshot, Situation(trail), lambda _: False)) is None:
        return None
    wanted = np.array([file.path in case.task.gold for file in prospects.files])
    rows = _sampled(
        case.task.repo,
        case.group.name,
        prospects.features,
        {"wanted": wanted, "edited": wanted},
        KEPT_AT_REQUEST,
        chance,
    )
    return replace(rows, weights=rows.weights * case.group.weight)


def _of_moment(moment: Moment, chance: np.random.Generator) -> Iterator[Rows]:
    rounds = moment.situation.trail.rounds
    if len(rounds) > MAX_ROUNDS:
        return
    prospects = find_prospects(moment.view.snapshot, moment.situation, lambda _: False)
    if prospects is None:
        return
    ahead = {step.path for steps in moment.ahead for step in steps}
    edited = {step.path for steps in moment.ahead for step in steps if step.do == "edit"}
    following = moment.ahead[0] if moment.ahead else []
    shares: defaultdict[str, float] = defaultdict(float)
    for step in following if all(step.do != "edit" for step in following) else ():
        shares[step.path] += 1 / len(following)
    labels = {
        "wanted": np.array([file.path in ahead for file in prospects.files]),
        "edited": np.array([file.path in edited for file in prospects.files]),
        "soon": np.array([min(shares[file.path], 1) for file in prospects.files]),
    }
    source, kept = ("round", KEPT_LATER) if rounds else ("request", KEPT_AT_REQUEST)
    yield _sampled(moment.turn.repo, source, prospects.features, labels, kept, chance)
    soon = {step.path for steps in moment.ahead[:2] for step in steps}
    for file in prospects.files if rounds else ():
        if file.path in soon and file.document.chars > PASSAGES_CHARS:
            reads = next(own for steps in moment.ahead if (own := [step for step in steps if step.path == file.path]))
            start, end = file.document.spans[:, : SpanColumn.SYMBOL].T
            ranges = [step.lines or (1, 10**5) for step in reads if step.do == "read"]
            if ranges:
                read = np.any([(start <= last) & (end >= first) for first, last in ranges], axis=0)
                features = passage_features(file, moment.situation)
                yield _sampled(
                    moment.turn.repo, "round", features, {"passages": read}, min(MAX_SPANS / len(read), 1), chance
                )


def _sampled(
    repository: str,
    source: str,
    features: Features,
    labels: dict[str, Floats],
    kept: float,
    chance: np.random.Generator,
) -> Rows:
    """Keep every row whose first label is true, the first few, and a share of the rest."""
    right = next(iter(labels.values()))
    is_sure = right | (np.arange(len(right)) < 3)
    chosen = is_sure | (chance.random(len(right)) < kept)
    weights = np.where(is_sure, 1, 1 / kept)[chosen].astype(np.float32)
    names = tuple(features)
    chosen_labels = {name: values[chosen].astype(np.float32) for name, values in labels.items()}
    return Rows(repository, source, names, rows_for(features, names)[chosen], weights, chosen_labels)
