"""Fitting a stage several times over, each time without some repositories, which that fit then scores."""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from ctxroute.errors import CtxrouteError
from ctxrouted.index.loader import PARALLEL
from ctxrouted.rank.network import Network
from fitting.corpus import Corpus
from fitting.train import Example, Recipe, fit

FOLDS = 5
EVERYTHING = FOLDS  # the fit that leaves nothing out, and ships
NO_FOLD = -1  # of a repository that is never scored, so that every fit may use it; as an index, it is the last fit

_shared: list[Example] = []  # the forked workers inherit it, which saves sending it to them


def assign_folds(corpus: Corpus) -> dict[str, int]:
    """Deal the repositories that are fitted on into folds of about equal size."""
    sizes: Counter[str] = Counter()
    for case in corpus.cases:
        if case.group.fitted:
            sizes[case.task.repo] += case.group.fold_load if case.group.scored else 0
    loads = [0] * FOLDS
    folds = {}
    for repository, size in sizes.most_common():
        lightest = loads.index(min(loads))
        folds[repository] = lightest if size else NO_FOLD
        loads[lightest] += size
    for repository in corpus.only(lambda group: group.scored).repositories():
        if folds.get(repository) == NO_FOLD:
            raise CtxrouteError(f"cannot score {repository}, since every fit uses it; score its group in the manifest")
    return folds


def fit_folds(
    examples: list[Example], folds: dict[str, int], recipe: Recipe, without: frozenset[str] = frozenset()
) -> list[Network]:
    """Return a network fitted without each fold, and last one fitted on everything."""
    _shared[:] = examples
    with ProcessPoolExecutor(PARALLEL, get_context("fork")) as pool:
        jobs = [pool.submit(_fit_without, fold, folds, recipe, without) for fold in range(FOLDS + 1)]
        return [job.result() for job in jobs]


def _fit_without(fold: int, folds: dict[str, int], recipe: Recipe, without: frozenset[str]) -> Network:
    examples = [example for example in _shared if folds[example.repository] != fold]
    if not examples:
        raise CtxrouteError("a stage has too few examples to hold any out; it needs some from two repositories")
    return fit(examples, recipe, without)
