"""Ranking in steps, each a fitted network: the prompt's terms, a shortlist, its files, their spans, and a gate."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ctxroute.query import Query
from ctxrouted.arrays import Bools, Floats, Ints, largest, run_starts
from ctxrouted.index.document import SpanColumn
from ctxrouted.index.loader import File
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.rank.evidence import Evidence, gather
from ctxrouted.rank.files import file_features
from ctxrouted.rank.gate import QUOTED_CHANCE, gate_features, quotes_a_line
from ctxrouted.rank.network import Features, Networks, shipped_networks, sigmoid, softmax
from ctxrouted.rank.ranking import RankedFile, RankedSpan, Ranking
from ctxrouted.rank.shortlist import shortlist_features
from ctxrouted.rank.spans import span_features
from ctxrouted.rank.table import SpanTable
from ctxrouted.rank.typos import with_typos_mended

SHORTLIST = 40
MAX_SPANS = 80


@dataclass(frozen=True)
class Workings:
    """Each step's features, for fitting and for `ctxroute explain`."""

    evidence: Evidence
    everywhere: Features  # by slot
    slots: Ints  # of the shortlist
    files: Features
    table: SpanTable
    spans: Features


def rank(
    snapshot: Snapshot, query: Query, is_hidden: Callable[[str], bool], networks: Networks | None = None
) -> Ranking:
    networks = networks or networks_for(snapshot)
    workings = work_out(snapshot, query, is_hidden, networks)
    return conclude(workings, networks) if workings else Ranking()


def networks_for(snapshot: Snapshot) -> Networks:
    return shipped_networks(with_vectors=snapshot.vectors is not None)


def work_out(snapshot: Snapshot, query: Query, is_hidden: Callable[[str], bool], networks: Networks) -> Workings | None:
    if not query.terms or not snapshot.live.any():
        return None
    evidence = gather(snapshot, with_typos_mended(snapshot, query), networks["terms"])
    everywhere = shortlist_features(evidence)
    scores = networks["shortlist"].score(everywhere)
    order = largest(np.where(eligible(evidence, everywhere), scores - scores.min() + 1, 0), 10 * SHORTLIST).tolist()
    visible = (slot for slot in order if not is_hidden(snapshot.at(slot).path))
    slots = np.array([slot for slot, _ in zip(visible, range(SHORTLIST), strict=False)])
    if not len(slots):
        return None
    chances, table = softmax(scores[slots]), SpanTable([snapshot.at(slot).document for slot in slots])
    spans = span_features(evidence, slots, table, chances)
    return Workings(
        evidence, everywhere, slots, file_features(evidence, slots, everywhere, chances, table, spans), table, spans
    )


def conclude(workings: Workings, networks: Networks) -> Ranking:
    table, files = workings.table, [workings.evidence.snapshot.at(slot) for slot in workings.slots]
    by_file = softmax(networks["files"].score(workings.files))
    by_span = by_file[table.file] * _softmax_in_files(table, networks["spans"].score(workings.spans))
    gate = gate_features(workings.evidence, workings.files, by_file, workings.spans)
    needs_code = float(sigmoid(networks["gate"].score(gate))[0])
    if needs_code < QUOTED_CHANCE and quotes_a_line(workings.evidence, table):
        needs_code = QUOTED_CHANCE
    return Ranking(
        tuple(RankedFile(files[index], float(by_file[index])) for index in largest(by_file, len(files))),
        _best_spans(workings, files, by_span),
        needs_code,
    )


def _best_spans(workings: Workings, files: list[File], chances: Floats) -> tuple[RankedSpan, ...]:
    """The likeliest of all, the likeliest of each file, and those of a function that the prompt names alone."""
    table = workings.table
    named = (np.asarray(workings.spans["name_alone"]) > 0.5) & workings.spans["is_function"]
    best_of_file = (chances == table.best_in_file(chances)[table.file]).nonzero()[0]
    kept = named.copy()
    kept[largest(chances, MAX_SPANS)] = kept[best_of_file[run_starts(table.file[best_of_file])]] = True
    best = kept.nonzero()[0][np.argsort(-chances[kept], kind="stable")]
    columns = (table.file[best], *table.columns[: SpanColumn.TERMS, best], chances[best], named[best])
    return tuple(
        RankedSpan(files[file], start, end, symbol - 1, chars, chance, is_named)
        for file, start, end, symbol, chars, chance, is_named in zip(*(c.tolist() for c in columns), strict=True)
    )


def eligible(evidence: Evidence, features: Features) -> Bools:
    """Files that anything connects with the prompt, less those that the host has attached to it."""
    signals = ("text", "stem", "folder", "path_named", "near_named", "beside_attached")
    connected: Bools = np.asarray(sum(features[name] for name in signals) > 0) | (features.get("meaning", 0) > 1)
    connected[evidence.attached] = False
    return connected & evidence.snapshot.live


def _softmax_in_files(table: SpanTable, scores: Floats) -> Floats:
    odds: Floats = np.exp(scores - table.best_in_file(scores)[table.file])
    return odds / np.add.reduceat(odds, table.first)[table.file]
