"""One task through the shipped code path, and the rates over many."""

import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ctxroute.repo.sources import Reader, decode
from ctxroute.text.query import parse_query
from ctxrouted.arrays import largest, sums
from ctxrouted.engine.asked import results_of
from ctxrouted.engine.routing import Request, route
from ctxrouted.engine.view import View
from ctxrouted.index.keys import Field, keys_of
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.rank.forecast import Models
from ctxrouted.rank.terms import bm25
from ctxrouted.reports.benchmark.replay import trial_visibility
from ctxrouted.reports.benchmark.tasks import Task

DEPTHS = (1, 3, 5)
SURE = 0.7


@dataclass(frozen=True)
class Outcome:
    rank: int | None  # of the first right file, from 1
    bm25_rank: int | None
    edit_site: bool  # a changed line is in the text sent
    top_probability: float
    chars: int
    tokens: int
    right_file_tokens: int
    seconds: float


def score(snapshot: Snapshot, task: Task, count_tokens: Callable[[str], int], models: Models | None = None) -> Outcome:
    began = time.perf_counter()
    routed = route(View(snapshot, trial_visibility(snapshot.root), models), Request(parse_query(task.prompt)))
    seconds = time.perf_counter() - began
    results = results_of(routed.situation, routed.ranking, max(DEPTHS))
    packed = routed.packed
    reader = Reader(snapshot.root)
    return Outcome(
        first_right([result.path for result in results], task),
        first_right(_plain_bm25(snapshot, task.prompt), task),
        any(sent.start <= line <= sent.end for sent in packed.excerpts for line in task.gold.get(sent.path, ())),
        routed.ranking.needs_code,
        len(packed.text),
        count_tokens(packed.text),
        sum(count_tokens(decode(reader.read(path) or b"")) for path in task.gold if snapshot.file(path)),
        seconds,
    )


def first_right(paths: list[str], task: Task) -> int | None:
    return next((rank for rank, path in enumerate(paths, 1) if path in task.gold), None)


def summarise(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """Rates are in percent."""
    sure = [outcome for outcome in outcomes if outcome.top_probability > SURE]
    median, p95 = np.percentile([1000 * outcome.seconds for outcome in outcomes], [50, 95]).round(1).tolist()
    return {
        "tasks": len(outcomes),
        "file_at": rates_at([outcome.rank for outcome in outcomes]),
        "bm25_file_at": rates_at([outcome.bm25_rank for outcome in outcomes]),
        "edit_site": percent([outcome.edit_site for outcome in outcomes]),
        "silent": percent([not outcome.chars for outcome in outcomes]),
        "sure": {"tasks": len(sure), "right": percent([outcome.rank == 1 for outcome in sure])},
        "mean_chars": round(statistics.mean(outcome.chars for outcome in outcomes)),
        "median_chars": round(statistics.median(outcome.chars for outcome in outcomes)),
        "mean_tokens": round(statistics.mean(outcome.tokens for outcome in outcomes)),
        "mean_right_file_tokens": round(statistics.mean(outcome.right_file_tokens for outcome in outcomes)),
        "latency_ms": {"p50": median, "p95": p95},
    }


def rates_at(ranks: list[int | None]) -> dict[str, float | None]:
    return {str(depth): percent([rank is not None and rank <= depth for rank in ranks]) for depth in DEPTHS}


def percent(results: list[bool]) -> float | None:
    return round(100 * sum(results) / len(results), 1) if results else None


def _plain_bm25(snapshot: Snapshot, prompt: str) -> list[str]:
    """Textbook BM25 over whole files, on the same terms."""
    counts = parse_query(prompt).terms
    found = snapshot.postings.find(keys_of(Field.TEXT, counts))
    holders = sums(found.key, None, len(counts))
    weights = np.log1p((snapshot.live.sum() - holders + 0.5) / (holders + 0.5)) * list(counts.values())
    return [snapshot.at(slot).path for slot in largest(bm25(found, weights, snapshot.facts["terms"]), max(DEPTHS))]
