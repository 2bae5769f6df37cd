"""Scoring each repository, through the shipped code and real files, with models that were fitted without it."""

import logging
import random
from collections import defaultdict
from dataclasses import replace
from typing import Any

from ctxrouted.pack.budget import estimate_tokens
from ctxrouted.rank.network import VARIANTS
from ctxrouted.reports.benchmark.scoring import Outcome, score, summarise
from ctxrouted.reports.benchmark.tasks import Task
from fitting.corpus import Corpus
from fitting.forests import Fit
from fitting.variations import about_a_function

NAMED_FUNCTIONS = 15

log = logging.getLogger(__name__)


def held_out_report(corpus: Corpus, fit: Fit, chat: list[str]) -> dict[str, Any]:
    """Return the figures of each scored group, with and without vectors. `chat` holds prompts that need no code."""
    log.info("scoring")
    outcomes = defaultdict(lambda: defaultdict(list))
    for variant, label, outcome in corpus.only(lambda group: group.scored).each_repository(_score, fit, chat):
        outcomes[variant][label].append(outcome)
    return {
        variant: {label: summarise(labels[label]) for label in sorted(labels)} for variant, labels in outcomes.items()
    }


def _score(corpus: Corpus, repository: str, fit: Fit, chat: list[str]) -> list[tuple[str, str, Outcome]]:
    results = []
    models = fit.without(repository)
    for number, (case, snapshot) in enumerate(corpus.on_disk(repository)):
        tasks = [(case.task, [case.group.name, f"{case.group.name}/{case.task.kind or repository}"])]
        if number == 0:
            chance = random.Random(f"scoring {repository}")
            named = (about_a_function(snapshot, repository, chance, by_name=True) for _ in range(NAMED_FUNCTIONS))
            tasks += [(task, ["random function"]) for task in named if task]
            tasks += [(Task("", prompt, {}), ["chat", f"chat/{repository}"]) for prompt in chat]
        for with_vectors, variant in VARIANTS.items():
            index = snapshot if with_vectors else replace(snapshot, vectors=None)
            for task, labels in tasks:
                outcome = score(index, task, estimate_tokens, models)
                results += [(variant, label, outcome) for label in labels]
    return results
