"""Fitting the weights of heat, co-activation and topics on replayed conversations."""

import logging
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ctxrouted.index.loader import PARALLEL
from ctxrouted.pack.packer import NEEDS_CODE
from ctxrouted.rank.network import Network, Networks, sigmoid
from ctxrouted.reports.benchmark.scoring import percent, rates_at
from fitting.conversations import FOLLOW_UPS, Turn, replay
from fitting.corpus import Corpus
from fitting.folds import EVERYTHING, FOLDS, fit_folds
from fitting.manifest import MEMORY_STAGES, Manifest
from fitting.train import Example
from fitting.variations import CHAT

# Memory must not get in the way of a new subject, so those turns count for more.
KIND_WEIGHTS = {"unrelated": 1.5, "first": 1.0, "follow-up": 1.0, "vague": 0.6, "nickname": 0.6, "chat": 0.8}
# Half of the made-up prompts are never fitted on, and only those are scored.
HELD_OUT = frozenset(FOLLOW_UPS[::2] + CHAT[::2])

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class MemoryFit:
    shipped: Networks
    report: dict[str, Any]  # held-out figures, by kind of turn


def fit_memory(corpus: Corpus, manifest: Manifest, ranker: Networks) -> MemoryFit:
    """Fit the networks that add to the ranker's scores, on the manifest's conversations."""
    log.info("replaying conversations")
    with ProcessPoolExecutor(PARALLEL) as pool:
        jobs = [pool.submit(replay, corpus, name, manifest.pins[name], ranker) for name in manifest.conversations]
        turns = [turn for job in jobs for turn in job.result()]
    folds = {name: number % FOLDS for number, name in enumerate(manifest.conversations)}
    examples = _examples(turns)
    networks = {}
    for stage in MEMORY_STAGES:
        log.info("fitting %s on %d examples", stage, len(examples[stage]))
        networks[stage] = fit_folds(examples[stage], folds, manifest.recipes[stage])
    shipped = {stage: by_fold[EVERYTHING] for stage, by_fold in networks.items()}
    return MemoryFit(shipped, _report(turns, networks, folds))


def _examples(turns: list[Turn]) -> dict[str, list[Example]]:
    """Return each stage's examples, weighted by their kind of turn."""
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


def _report(turns: list[Turn], networks: dict[str, list[Network]], folds: dict[str, int]) -> dict[str, Any]:
    """Score each kind of turn with and without memory, by networks fitted without its repository."""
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
