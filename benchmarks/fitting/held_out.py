"""Scoring each repository, through the shipped code and real files, with networks that were fitted without it."""

import random
from collections import defaultdict
from dataclasses import replace

from ctxrouted.pack.budget import estimate_tokens
from ctxrouted.rank.network import Networks
from ctxrouted.reports.benchmark.scoring import Outcome, score, summarise
from ctxrouted.reports.benchmark.tasks import Task
from fitting.corpus import Corpus
from fitting.variations import about_a_function

NAMED_FUNCTIONS = 15

Sets = dict[str, dict[str, Networks]]  # by set of weights, then by repository


def held_out_report(corpus: Corpus, sets: Sets, chat: list[str]) -> dict:
    outcomes = defaultdict(lambda: defaultdict(list))
    for weights, group, outcome in corpus.each_repository(_score, sets, chat):
        outcomes[weights][group].append(outcome)
    return {
        weights: {group: summarise(groups[group]) for group in sorted(groups)} for weights, groups in outcomes.items()
    }


def _score(corpus: Corpus, repository: str, sets: Sets, chat: list[str]) -> list[tuple[str, str, Outcome]]:
    results = []
    for number, (case, snapshot) in enumerate(corpus.on_disk(repository, skip={"mined"})):
        tasks = [(case.task, [case.group, f"{case.group}/{case.task.kind or repository}"])]
        if number == 0:
            chance = random.Random(f"scoring {repository}")
            named = (about_a_function(snapshot, repository, chance, by_name=True) for _ in range(NAMED_FUNCTIONS))
            tasks += [(task, ["random function"]) for task in named if task]
            tasks += [(Task("", prompt, {}), ["chat", f"chat/{repository}"]) for prompt in chat]
        for weights, networks in sets.items():
            index = snapshot if weights == "with_vectors" else replace(snapshot, vectors=None)
            for task, groups in tasks:
                outcome = score(index, task, estimate_tokens, networks[repository])
                results += [(weights, group, outcome) for group in groups]
    return results
