"""Ranking in steps, each a fitted network: the prompt's terms, a shortlist, its files, their spans, and a gate."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from ctxroute.text.query import Query
from ctxrouted.arrays import Bools, Floats, Ints, largest, run_starts
from ctxrouted.index.document import SpanColumn
from ctxrouted.index.loader import File
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.rank.evidence import Evidence, gather
from ctxrouted.rank.files import file_features
from ctxrouted.rank.gate import EVIDENT_CHANCE, asks_about_a_subject, gate_features, quotes_a_line
from ctxrouted.rank.memory_signals import MemorySignals, declared_boost, file_memory, gate_memory, span_memory
from ctxrouted.rank.network import Features, Networks, shipped_networks, sigmoid, softmax
from ctxrouted.rank.ranking import RankedFile, RankedSpan, Ranking
from ctxrouted.rank.reasons import Reasons
from ctxrouted.rank.shortlist import shortlist_features
from ctxrouted.rank.spans import span_features
from ctxrouted.rank.table import SpanTable
from ctxrouted.rank.typos import with_typos_mended

SHORTLIST = 40
MAX_SPANS = 80
CHAT_CHANCE = 0.5
OFF_SUBJECT = 10
LEARNED_CHANCE = 0.9  # that a prompt needs code, if it holds a keyword or matches a topic


@dataclass(frozen=True)
class CandidateFeatures:
    """Each step's features, which fitting needs too."""

    evidence: Evidence
    everywhere: Features  # by slot
    slots: Ints  # of the shortlist
    files: Features
    table: SpanTable
    spans: Features

    @cached_property
    def paths(self) -> list[str]:
        return [self.evidence.snapshot.at(slot).path for slot in self.slots]


@dataclass(frozen=True)
class Scores:
    """Log-odds."""

    files: Floats
    spans: Floats
    gate: float
    prompt: Features  # what the gate went by


def rank(
    snapshot: Snapshot,
    query: Query,
    is_hidden: Callable[[str], bool],
    networks: Networks | None = None,
    memory: MemorySignals | None = None,
) -> Ranking:
    networks = networks or networks_for(snapshot)
    candidates = find_candidates(snapshot, query, is_hidden, networks, memory)
    if candidates is None:
        return Ranking()
    plain = score(candidates, networks)
    scores = with_memory(candidates, plain, memory, networks) if memory else plain
    reasons = Reasons(candidates.paths, candidates.files, networks["files"], memory, scores.files - plain.files)
    return replace(_conclude(candidates, scores, memory), reasons=reasons)


def networks_for(snapshot: Snapshot) -> Networks:
    return shipped_networks(with_vectors=snapshot.vectors is not None)


def find_candidates(
    snapshot: Snapshot,
    query: Query,
    is_hidden: Callable[[str], bool],
    networks: Networks,
    memory: MemorySignals | None = None,
) -> CandidateFeatures | None:
    if not query.terms or not snapshot.live.any():
        return None
    evidence = gather(snapshot, with_typos_mended(snapshot, query), networks["terms"])
    everywhere = shortlist_features(evidence)
    scores = networks["shortlist"].score(everywhere)
    slots = _shortlist(
        evidence, np.where(eligible(evidence, everywhere), scores - scores.min() + 1, 0), is_hidden, memory
    )
    if not len(slots):
        return None
    chances, table = softmax(scores[slots]), SpanTable([snapshot.at(slot).document for slot in slots])
    spans = span_features(evidence, slots, table, chances)
    files = file_features(evidence, slots, everywhere, chances, table, spans)
    return CandidateFeatures(evidence, everywhere, slots, files, table, spans)


def score(candidates: CandidateFeatures, networks: Networks) -> Scores:
    files = networks["files"].score(candidates.files)
    prompt = gate_features(candidates.evidence, candidates.files, softmax(files), candidates.spans)
    return Scores(files, networks["spans"].score(candidates.spans), float(networks["gate"].score(prompt)[0]), prompt)


def memory_features(candidates: CandidateFeatures, scores: Scores, memory: MemorySignals) -> dict[str, Features | None]:
    """By network."""
    paths, needs_code = candidates.paths, float(sigmoid(np.array(scores.gate)))
    return {
        "remembered_files": file_memory(memory, paths, softmax(scores.files), scores.prompt, needs_code),
        "remembered_spans": span_memory(memory, paths, candidates.table, scores.prompt, needs_code)
        if memory.places
        else None,
        "remembered_gate": gate_memory(memory, paths, candidates.evidence.query, scores.prompt, scores.gate),
    }


def with_memory(candidates: CandidateFeatures, scores: Scores, memory: MemorySignals, networks: Networks) -> Scores:
    files, spans, gate = (
        networks[name].score(features) if features else np.zeros(1)
        for name, features in memory_features(candidates, scores, memory).items()
    )
    files = (
        files
        - networks["remembered_files"].score_of_nothing
        + scores.files
        + declared_boost(memory, candidates.paths, softmax(scores.files))
    )
    if sigmoid(np.array(scores.gate)) < CHAT_CHANCE and gate[0] > 0:
        # Only the work under way makes this prompt one about code, so its words must not lead anywhere else.
        files = files - OFF_SUBJECT * np.array([not memory.bears_on(path) for path in candidates.paths])
    # Memory can only speak for sending: a prompt that needs code by itself still does.
    return Scores(files, scores.spans + spans, scores.gate + max(float(gate[0]), 0), scores.prompt)


def _shortlist(
    evidence: Evidence, merits: Floats, is_hidden: Callable[[str], bool], memory: MemorySignals | None
) -> Ints:
    snapshot = evidence.snapshot
    visible = (slot for slot in largest(merits, 10 * SHORTLIST).tolist() if not is_hidden(snapshot.at(slot).path))
    slots = list(islice(visible, SHORTLIST))
    for path in memory.recalled(snapshot.at(slots[0]).path if slots else None) if memory else ():
        if snapshot.file(path) and not is_hidden(path) and snapshot.slots[path] not in (*slots, *evidence.attached):
            slots.append(snapshot.slots[path])
    return np.array(slots, np.int64)


def _conclude(candidates: CandidateFeatures, scores: Scores, memory: MemorySignals | None) -> Ranking:
    table, files = candidates.table, [candidates.evidence.snapshot.at(slot) for slot in candidates.slots]
    by_file = softmax(scores.files)
    by_span = by_file[table.file] * _softmax_in_files(table, scores.spans)
    needs_code = float(sigmoid(np.array(scores.gate)))
    if memory and any(file.path in memory.keyword or file.path in memory.topic for file in files):
        needs_code = max(needs_code, LEARNED_CHANCE)
    if needs_code < EVIDENT_CHANCE and (
        quotes_a_line(candidates.evidence, table) or asks_about_a_subject(candidates.evidence, scores.prompt)
    ):
        needs_code = EVIDENT_CHANCE
    ranked = tuple(RankedFile(files[index], float(by_file[index])) for index in largest(by_file, len(files)))
    named = tuple(found for found in candidates.evidence.named if found.certainty == 1)
    fit = float(
        by_file @ (candidates.files["title_coverage"] + candidates.files["defines"] + candidates.files["path_named"])
    )
    return Ranking(ranked, _best_spans(candidates, files, by_span), needs_code, named, fit)


def _best_spans(candidates: CandidateFeatures, files: list[File], chances: Floats) -> tuple[RankedSpan, ...]:
    """The likeliest of all, the likeliest of each file, and those of a function that the prompt names alone."""
    table = candidates.table
    named = np.asarray(candidates.spans["name_alone"] * candidates.spans["is_function"]) > 0.5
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
