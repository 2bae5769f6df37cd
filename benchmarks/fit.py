"""Fit the ranker, write its weights, and print the held-out figures as JSON.

python benchmarks/fit.py --clones CLONES --work FOLDER --model MODEL --chat no-code-prompts.txt \\
    issues.jsonl commits.jsonl mined.jsonl benchmarks/data/requests.jsonl benchmarks/data/concepts.jsonl
"""

import argparse
import json
import sys
from pathlib import Path

from ctxrouted.rank.network import WEIGHTS_FILE, Network
from fitting.corpus import Corpus
from fitting.examples import collect
from fitting.folds import EVERYTHING, FOLDS, assign_folds, fit_folds
from fitting.held_out import held_out_report
from fitting.signals import measure_signals, training_examples
from fitting.train import Example, Recipe, write_weights

RECIPES = {
    "terms": Recipe(choose_one=False, units=8, members=1, steps=800, decay=1e-4),
    "shortlist": Recipe(choose_one=True, units=0, members=1, steps=600, decay=1e-3),
    "files": Recipe(choose_one=True, units=8, members=5, steps=800, decay=1.5e-2, batch=96),
    "spans": Recipe(choose_one=True, units=8, members=3, steps=700, decay=6e-3),
    "gate": Recipe(choose_one=False, units=8, members=3, steps=800, decay=1.5e-3, batch=256),
}


def fit_set(corpus: Corpus, folds: dict[str, int], with_vectors: bool, report: dict | None) -> list[dict[str, Network]]:
    """The networks of each fold. Each stage's features depend on the stages before it."""
    networks: list[dict[str, Network]] = [{} for _ in range(FOLDS + 1)]

    def collected(what: str) -> list:
        print(f"{what}, with{'' if with_vectors else 'out'} vectors", file=sys.stderr)
        return corpus.each_repository(collect, what, {name: networks[f] for name, f in folds.items()}, with_vectors)

    def fit_stage(stage: str, examples: list[Example]) -> None:
        for stages, network in zip(networks, fit_folds(examples, folds, RECIPES[stage]), strict=True):
            stages[stage] = network

    fit_stage("terms", collected("terms"))
    fit_stage("shortlist", collected("shortlist"))
    candidates = collected("candidates")
    for stage, examples in zip(("files", "spans"), training_examples(candidates), strict=True):
        fit_stage(stage, examples)
    if report is not None:
        report["signals"] = measure_signals(candidates, folds, RECIPES)
    fit_stage("gate", collected("gate"))
    return networks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tasks", type=Path, nargs="+")
    parser.add_argument("--clones", type=Path, required=True, help="holds a clone OWNER__NAME of each repository")
    parser.add_argument("--work", type=Path, required=True, help="keeps the indexes; empty it after changing the index")
    parser.add_argument("--model", type=Path, required=True, help="the folder of a model2vec model")
    parser.add_argument("--chat", type=Path, required=True, help="prompts that need no code, for scoring only")
    parser.add_argument("--signals", action="store_true", help="also measure what each signal adds")
    options = parser.parse_args()
    options.work.mkdir(exist_ok=True)
    corpus, report = Corpus(options.clones, options.work, options.model, tuple(options.tasks)), {}
    folds = assign_folds(corpus)
    sets = {
        "with_vectors": fit_set(corpus, folds, True, report if options.signals else None),
        "without_vectors": fit_set(corpus, folds, False, None),
    }
    shipped = {name: {stage: net.to_json() for stage, net in fits[EVERYTHING].items()} for name, fits in sets.items()}
    write_weights(WEIGHTS_FILE, shipped)
    by_repository = {
        name: {repository: fits[fold] for repository, fold in folds.items()} for name, fits in sets.items()
    }
    print(json.dumps(report | held_out_report(corpus, by_repository, options.chat.read_text().splitlines()), indent=1))


if __name__ == "__main__":
    main()
