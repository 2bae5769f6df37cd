"""Fitting the ranker's five stages, in order, since each one's features depend on those before it."""

import logging
from dataclasses import dataclass
from typing import Any

from ctxrouted.rank.network import Network, Networks
from fitting.corpus import Corpus
from fitting.examples import collect
from fitting.folds import FOLDS, fit_folds
from fitting.manifest import Manifest
from fitting.signals import measure_signals, training_examples
from fitting.train import Example

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RankerFit:
    by_fold: list[Networks]
    signals: dict[str, Any] | None  # what each signal adds, if that was measured


def fit_ranker(
    corpus: Corpus, manifest: Manifest, folds: dict[str, int], with_vectors: bool, with_signals: bool = False
) -> RankerFit:
    """Fit every stage for every fold, on the groups that have a weight."""
    fitted = corpus.only(lambda group: group.fitted)
    by_fold: list[dict[str, Network]] = [{} for _ in range(FOLDS + 1)]

    def collected(what: str) -> list:
        log.info("collecting %s, %s vectors", what, "with" if with_vectors else "without")
        networks = {repository: by_fold[fold] for repository, fold in folds.items()}
        return fitted.each_repository(collect, what, networks, with_vectors, manifest.made_up)

    def fit_stage(stage: str, examples: list[Example]) -> None:
        log.info("fitting %s on %d examples", stage, len(examples))
        for networks, network in zip(by_fold, fit_folds(examples, folds, manifest.recipes[stage]), strict=True):
            networks[stage] = network

    fit_stage("terms", collected("terms"))
    fit_stage("shortlist", collected("shortlist"))
    candidates = collected("candidates")
    files, spans = training_examples(candidates)
    fit_stage("files", files)
    fit_stage("spans", spans)
    signals = measure_signals(candidates, folds, manifest.recipes) if with_signals else None
    fit_stage("gate", collected("gate"))
    return RankerFit(by_fold, signals)
