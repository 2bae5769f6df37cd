"""Fitting the forecast's trees on recorded conversations and on the tasks, once for each fold and once on all."""

import gc
import logging
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from multiprocessing import get_context

import numpy as np

from ctxrouted.index.loader import PARALLEL
from ctxrouted.rank.forecast import Models
from ctxrouted.rank.trees import Forests, Trees
from ctxrouted.reports.benchmark.turns import Turn
from fitting.bets import Rows, from_run, from_tasks
from fitting.boosting import fit_trees
from fitting.corpus import Corpus
from fitting.folds import EVERYTHING, FOLDS
from fitting.manifest import FORESTS, Boosting, Manifest
from fitting.ranker import RankerFit
from fitting.timelines import runs_of

_shared: list[Rows] = []  # the forked workers inherit it, which saves sending it to them

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Fit:
    """All that was fitted: for each fold what was fitted without it, and last what ships."""

    rankers: dict[bool, RankerFit]  # with and without vectors
    forests: list[Forests]
    folds: dict[str, int]  # by repository

    def of_fold(self, fold: int) -> Models:
        forests = self.forests[fold] if self.forests else {}
        return Models(forests, {with_vectors: fit.by_fold[fold] for with_vectors, fit in self.rankers.items()})

    def without(self, repository: str) -> Models:
        """Return the models that were fitted without a repository."""
        return self.of_fold(self.folds.get(repository, EVERYTHING))


def fit_forests(corpus: Corpus, manifest: Manifest, turns: list[Turn], fit: Fit) -> Fit:
    """Add the forests to a fit that has its networks. The conversations' repositories are dealt into its folds."""
    runs = runs_of(turns)
    folds = {repository: number % FOLDS for number, repository in enumerate(sorted(runs))} | fit.folds
    log.info("collecting bets")
    with ProcessPoolExecutor(PARALLEL) as pool:
        jobs = [pool.submit(_of_run, corpus, run, fit.without(name)) for name, own in runs.items() for run in own]
        _shared[:] = [rows for job in jobs for rows in job.result()]
    _shared.extend(corpus.only(lambda group: group.fitted).each_repository(_of_tasks, fit, manifest))
    log.info("fitting trees on %d rows", sum(len(each.rows) for each in _shared))
    with ProcessPoolExecutor(PARALLEL, get_context("fork")) as pool:
        fitting = [
            {name: pool.submit(_fit_without, fold, folds, name, manifest.forests[name]) for name in FORESTS}
            for fold in range(FOLDS + 1)
        ]
        forests: list[Forests] = [{name: job.result() for name, job in jobs.items()} for jobs in fitting]
    _shared.clear()
    return replace(fit, forests=forests, folds=folds)


def _of_run(corpus: Corpus, run: list[Turn], models: Models) -> list[Rows]:
    gc.disable()  # it would walk the whole index again and again
    rows = _joined(from_run(corpus, run, models))
    gc.collect()
    return rows


def _of_tasks(corpus: Corpus, repository: str, fit: Fit, manifest: Manifest) -> list[Rows]:
    return _joined(from_tasks(corpus, repository, fit.without(repository), manifest.made_up))


def _joined(examples: list[Rows]) -> list[Rows]:
    """One repository's examples, with those of a kind in one array."""
    kinds = defaultdict(list)
    for each in examples:
        kinds[each.source, *each.labels].append(each)
    return [
        replace(
            group[0],
            rows=np.concatenate([each.rows for each in group]),
            weights=np.concatenate([each.weights for each in group]),
            labels={name: np.concatenate([each.labels[name] for each in group]) for name in group[0].labels},
        )
        for group in kinds.values()
    ]


def _fit_without(fold: int, folds: dict[str, int], name: str, recipe: Boosting) -> Trees:
    return fit_trees([each for each in _shared if folds[each.repository] != fold], name, recipe)
