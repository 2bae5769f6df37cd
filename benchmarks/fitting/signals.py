"""What each signal adds: the file and span stages are fitted again without it, on the same shortlists."""

from collections import defaultdict
from dataclasses import replace
from fnmatch import fnmatch

import numpy as np

from ctxrouted.rank.network import Network, softmax
from ctxrouted.reports.benchmark.scoring import percent
from fitting.examples import Candidates
from fitting.folds import fit_folds
from fitting.train import Example, Recipe

SIGNALS = {
    "nothing": [],
    "git history": ["commits", "changed_*", "subjects*", "similar_commits"],
    "roles of files": ["is_source", "is_test", "is_doc", "is_config", "role_*"],
    "defined names": ["names", "*name_*", "*class_*", "defines", "uses_named"],
    "paths and stack frames": ["stem*", "folder*", "path_named", "frame*", "line_named"],
    "dependency graph": ["near_named", "used_by_best", "uses_best", "users", "dependencies", "*called"],
    "shape of the code": [
        "size",
        "has_definitions",
        "branch*",
        "comment_share",
        "chars",
        "code_lines",
        "is_class",
        "is_function",
        "*_symbol",
        "symbol_lines",
    ],
    "embeddings": ["*meaning*"],
}
# Packing is simulated here: the code that fits beside the frame, with a header for each span.
ROOM_CHARS = 6700
HEADER_CHARS = 50


def measure_signals(candidates: list[Candidates], folds: dict[str, int], recipes: dict[str, Recipe]) -> dict:
    files, spans = training_examples(candidates)
    table = {}
    for signal, patterns in SIGNALS.items():
        without = frozenset(n for n in files[0].names + spans[0].names if any(fnmatch(n, p) for p in patterns))
        by_file = fit_folds(files, folds, replace(recipes["files"], members=2), without)
        by_span = fit_folds(spans, folds, replace(recipes["spans"], members=1), without)
        results = defaultdict(list)
        for each in candidates:
            if each.case.group.scored:
                fold = folds[each.case.task.repo]
                results[each.case.group.name].append(_hits(each, by_file[fold], by_span[fold]))
        table[signal] = {
            group: [percent(list(column)) for column in zip(*rows, strict=True)] for group, rows in results.items()
        }
    return table


def training_examples(candidates: list[Candidates]) -> tuple[list[Example], list[Example]]:
    files = [each.files for each in candidates if each.files.right.any()]
    return files, [example for each in candidates for example in each.spans_of_right_files()]


def _hits(candidates: Candidates, files: Network, spans: Network) -> tuple[bool, bool, bool]:
    """File at 1, file at 5, and edit site."""
    by_file, odds = softmax(_scores(candidates.files, files)), softmax(_scores(candidates.spans, spans)) + 1e-30
    by_span = (by_file / np.bincount(candidates.span_file, odds))[candidates.span_file] * odds
    right, costs = candidates.files.right[np.argsort(-by_file)], candidates.span_chars + HEADER_CHARS
    order = np.argsort(-by_span / costs)
    return (
        bool(right[0]),
        bool(right[:5].any()),
        bool(candidates.spans.right[order[costs[order].cumsum() < ROOM_CHARS]].any()),
    )


def _scores(example: Example, network: Network) -> np.ndarray:
    columns = [example.names.index(name) for name in network.features]
    return network.score_matrix(example.rows[:, columns].T.astype(np.float32))
