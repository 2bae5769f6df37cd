"""Build the tasks from pinned sources, fit the networks and the trees, and score them.

python benchmarks/fit.py --tasks issues=FILE --turns FILE --model MODEL --work WORK --output OUTPUT

OUTPUT gets weights.json, trees.npz, provenance.json and report.json, and in held-out/ the models of each fold.
"""

import argparse
import json
import logging
import os
import sys
from pathlib import Path
from typing import Any

from ctxroute.errors import CtxrouteError
from ctxrouted.rank.forecast import Models
from ctxrouted.rank.network import VARIANTS, WEIGHTS_FILE
from ctxrouted.rank.trees import TREES_FILE
from ctxrouted.reports.benchmark.turns import Turn, read_turns
from fitting.boosting import write_forests
from fitting.clones import clone_path, ensure_clone
from fitting.corpus import Corpus
from fitting.folds import EVERYTHING, FOLDS, assign_folds
from fitting.forests import Fit, fit_forests
from fitting.held_out import held_out_report
from fitting.manifest import Manifest, read_manifest
from fitting.provenance import hash_of_files, index_version, provenance
from fitting.ranker import fit_ranker
from fitting.sources import build_cases, task_sets
from fitting.train import write_weights

MANIFEST = Path(__file__).with_name("manifest.toml")
# The order of a set and the number of threads decide the order of sums, and so the last digits of the weights.
REPEATABLE = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1"}


def parse_options() -> argparse.Namespace:
    """Read the command line."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    files = {"type": _group_and_file, "action": "append", "default": [], "metavar": "GROUP=FILE"}
    parser.add_argument("--model", type=Path, required=True, help="the folder of a model2vec model")
    parser.add_argument("--work", type=Path, required=True, help="keeps the tasks and their indexes between runs")
    parser.add_argument("--output", type=Path, required=True, help="gets the weights, their provenance and the figures")
    parser.add_argument("--tasks", **files, help="the tasks of one of the manifest's groups")
    parser.add_argument("--turns", type=Path, required=True, help="the turns that `conversations.py mine` wrote")
    parser.add_argument("--score", **files, help="more tasks, which are scored and not fitted on")
    parser.add_argument("--clones", type=Path, help="holds each repository as OWNER__NAME (default: WORK/clones)")
    parser.add_argument("--manifest", type=Path, default=MANIFEST, help="the pins, task sets and recipes")
    parser.add_argument("--chat", type=Path, help="prompts that need no code, one a line, to be scored")
    parser.add_argument("--signals", action="store_true", help="also measure what each signal adds")
    return parser.parse_args()


def build_corpus(manifest: Manifest, options: argparse.Namespace) -> Corpus:
    """Build all the tasks, and save them in the work folder."""
    sets = task_sets(manifest, options.manifest.parent, dict(options.tasks), dict(options.score))
    version = index_version(options.model)
    clones = (options.clones or options.work / "clones").absolute()
    cases = build_cases(manifest, sets, clones)
    corpus = Corpus(clones, options.work, options.model.absolute(), version, tuple(cases))
    corpus.save()
    return corpus


def recorded_turns(manifest: Manifest, corpus: Corpus, path: Path) -> list[Turn]:
    """Read the turns, and make sure that their trees are in the clones."""
    turns = read_turns(path)
    for name in sorted({turn.repo for turn in turns}):
        commits = (turn.commit for turn in turns if turn.repo == name)
        ensure_clone(clone_path(corpus.clones, name), manifest.url(name), commits)
    return turns


def main(options: argparse.Namespace) -> None:
    """Run every step, from the manifest to the report."""
    manifest = read_manifest(options.manifest)
    chat = options.chat.read_text().splitlines() if options.chat else []
    options.output.mkdir(parents=True, exist_ok=True)
    corpus = build_corpus(manifest, options)
    turns = recorded_turns(manifest, corpus, options.turns)
    record = provenance(manifest, corpus, turns)

    folds = assign_folds(corpus)
    rankers = {
        True: fit_ranker(corpus, manifest, folds, with_vectors=True, with_signals=options.signals),
        False: fit_ranker(corpus, manifest, folds, with_vectors=False),
    }
    fit = fit_forests(corpus, manifest, turns, Fit(rankers, [], folds))

    written = write_models(options.output, fit.of_fold(EVERYTHING))
    record["weights"] = {path.name: hash_of_files([path]) for path in written}
    _write_json(options.output / "provenance.json", record)
    for fold in range(FOLDS):
        write_models(options.output / f"held-out/{fold}", fit.of_fold(fold))
    _write_json(options.output / "held-out/folds.json", fit.folds)

    report = held_out_report(corpus, fit, chat)
    report["signals"] = rankers[True].signals
    _write_json(options.output / "report.json", report)
    logging.info("done: see %s", options.output)


def _group_and_file(argument: str) -> tuple[str, Path]:
    group, _, path = argument.partition("=")
    if not group or not path:
        raise argparse.ArgumentTypeError(f"expected GROUP=FILE, not {argument}")
    return group, Path(path)


def write_models(folder: Path, models: Models) -> list[Path]:
    """Write the files that `load_models` reads, and return their paths."""
    folder.mkdir(parents=True, exist_ok=True)
    weights = {
        VARIANTS[with_vectors]: {stage: network.to_json() for stage, network in networks.items()}
        for with_vectors, networks in models.networks.items()
    }
    write_weights(folder / WEIGHTS_FILE.name, weights)
    write_forests(folder / TREES_FILE.name, models.forests)
    return [folder / WEIGHTS_FILE.name, folder / TREES_FILE.name]


def _write_json(path: Path, content: dict[str, Any]) -> None:
    path.write_text(json.dumps(content, indent=1) + "\n")


if __name__ == "__main__":
    if not REPEATABLE.items() <= os.environ.items():  # they are read as the process starts
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | REPEATABLE)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    try:
        main(parse_options())
    except (CtxrouteError, OSError) as error:
        sys.exit(f"error: {error}")
