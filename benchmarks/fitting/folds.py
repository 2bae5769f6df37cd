"""Fitting a stage several times over, each time without some repositories, which that fit then scores."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from ctxrouted.index.loader import PARALLEL
from ctxrouted.rank.network import Network
from fitting.corpus import Corpus
from fitting.train import Example, Recipe, fit

FOLDS = 5
EVERYTHING = FOLDS  # the fit that leaves nothing out, and ships

_shared: list[Example] = []  # the forked workers inherit it, which saves sending it to them


def assign_folds(corpus: Corpus) -> dict[str, int]:
    """Folds of about equal size. A repository with only mined tasks is never scored, so every fit may use it."""
    sizes = {
        repository: sum({"issues": 3, "mined": 0}.get(case.group, 1) for case in cases)
        for repository, cases in corpus.cases().items()
    }
    loads, folds = [0] * FOLDS, {}
    for repository in sorted(sizes, key=lambda name: -sizes[name]):
        lightest = loads.index(min(loads))
        folds[repository] = lightest if sizes[repository] else -1
        loads[lightest] += sizes[repository]
    return folds


def fit_folds(
    examples: list[Example], folds: dict[str, int], recipe: Recipe, without: frozenset[str] = frozenset()
) -> list[Network]:
    _shared[:] = examples
    with ProcessPoolExecutor(PARALLEL, get_context("fork")) as pool:
        jobs = [pool.submit(_fit_without, fold, folds, recipe, without) for fold in range(FOLDS + 1)]
        return [job.result() for job in jobs]


def _fit_without(fold: int, folds: dict[str, int], recipe: Recipe, without: frozenset[str]) -> Network:
    return fit([example for example in _shared if folds[example.repository] != fold], recipe, without)
