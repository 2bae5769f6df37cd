"""Fit the weights of heat, co-activation and topics on replayed conversations, and print the held-out figures.

python benchmarks/fit_memory.py --clones CLONES --model MODEL OWNER/NAME...
"""

import argparse
import json
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from ctxrouted.index.loader import PARALLEL
from ctxrouted.pack.packer import NEEDS_CODE
from ctxrouted.rank.network import MEMORY_WEIGHTS_FILE, Network, sigmoid
from ctxrouted.reports.benchmark.scoring import percent, rates_at
from fitting.conversations import FOLLOW_UPS, Turn, replay
from fitting.folds import EVERYTHING, FOLDS, fit_folds
from fitting.train import Example, Recipe, write_weights
from fitting.variations import CHAT

RECIPES = {
    "remembered_files": Recipe(choose_one=True, units=8, members=3, steps=800, decay=4e-3),
    "remembered_spans": Recipe(choose_one=True, units=0, members=1, steps=500, decay=1e-2),
    "remembered_gate": Recipe(choose_one=False, units=6, members=2, steps=600, decay=1e-2, batch=128),
}
# Memory must not get in the way of a new subject, so those turns count for more.
KIND_WEIGHTS = {"unrelated": 1.5, "first": 1.0, "follow-up": 1.0, "vague": 0.6, "nickname": 0.6, "chat": 0.8}
# Half of the made-up prompts are never fitted on, and only those are scored.
HELD_OUT = frozenset(FOLLOW_UPS[::2] + CHAT[::2])


def examples_of(turns: list[Turn]) -> dict[str, list[Example]]:
    examples = defaultdict(list)
    for turn in turns:
        own = {
            "remembered_files": [turn.files] if turn.files.right.any() else [],
            "remembered_spans": turn.spans,
            "remembered_gate": [turn.gate] if turn.gate and turn.kind in ("vague", "chat") else [],
        }
        for stage, found in own.items() if turn.prompt not in HELD_OUT else ():
            examples[stage] += [replace(example, weight=KIND_WEIGHTS[turn.kind]) for example in found]
    return examples


def report(turns: list[Turn], networks: dict[str, list[Network]], folds: dict[str, int]) -> dict:
    figures = {}
    for kind in KIND_WEIGHTS:
        own = [
            turn for turn in turns if turn.kind == kind and (kind not in ("vague", "chat") or turn.prompt in HELD_OUT)
        ]
        ranks, before, after = [], [], []
        for turn in own:
            fold = folds[turn.files.repository]
            scores = turn.files.offsets + networks["remembered_files"][fold].score_matrix(turn.files.rows.T)
            ranks.append(next(iter(turn.files.right[np.argsort(-scores)].nonzero()[0] + 1), None))
            if turn.gate and kind != "nickname":  # a topic opens the gate by rule
                lift = networks["remembered_gate"][fold].score_matrix(turn.gate.rows.T).clip(0)
                before.append(bool(sigmoid(turn.gate.offsets + 0 * lift)[0] >= NEEDS_CODE))
                after.append(bool(sigmoid(turn.gate.offsets + lift)[0] >= NEEDS_CODE))
        figures[kind] = {
            "turns": len(own),
            "without memory": rates_at([turn.plain_rank for turn in own]) | {"answered": percent(before)},
            "with memory": rates_at([rank and int(rank) for rank in ranks]) | {"answered": percent(after)},
        }
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--clones", type=Path, required=True, help="holds a clone OWNER__NAME of each repository")
    parser.add_argument("--model", type=Path, required=True, help="the folder of a model2vec model")
    options = parser.parse_args()
    with ProcessPoolExecutor(PARALLEL) as pool:
        jobs = [
            pool.submit(replay, options.clones / n.replace("/", "__"), n, options.model) for n in options.repositories
        ]
        turns = [turn for job in jobs for turn in job.result()]
    folds = {name: number % FOLDS for number, name in enumerate(options.repositories)}
    networks = {stage: fit_folds(examples, folds, RECIPES[stage]) for stage, examples in examples_of(turns).items()}
    write_weights(MEMORY_WEIGHTS_FILE, {stage: networks[stage][EVERYTHING].to_json() for stage in RECIPES})
    print(json.dumps(report(turns, networks, folds), indent=1))


if __name__ == "__main__":
    main()
