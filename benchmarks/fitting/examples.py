"""Training examples for each stage, with features from the shipped code."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ctxroute.text.query import parse_query
from ctxrouted.arrays import Bools, Floats, Ints
from ctxrouted.index.document import SpanColumn
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.rank.evidence import Evidence, gather
from ctxrouted.rank.gate import gate_features
from ctxrouted.rank.match import CandidateFeatures, eligible, find_candidates
from ctxrouted.rank.network import Features, Network, Networks, as_matrix, softmax
from ctxrouted.rank.shortlist import shortlist_features
from ctxrouted.rank.table import SpanTable
from ctxrouted.reports.benchmark.tasks import Task
from fitting.corpus import Case, Corpus
from fitting.manifest import MadeUp
from fitting.train import Example
from fitting.variations import with_variations

HARD_FILES = 100
SAMPLED_FILES = 60

_UNFITTED = Network(("rarity",), np.zeros((1, 1)), np.zeros(1), np.zeros(0))


@dataclass(frozen=True)
class Candidates:
    """One case's shortlist, kept so that networks can be tried without the index."""

    case: Case
    paths: list[str]
    files: Example
    spans: Example
    span_file: Ints
    span_chars: Ints

    def spans_of_right_files(self) -> Iterator[Example]:
        files = np.unique(self.span_file[self.spans.right])
        for file in files:
            own = self.span_file == file
            weight = self.spans.weight / len(files)
            yield replace(self.spans, weight=weight, rows=self.spans.rows[own], right=self.spans.right[own])


def collect(
    corpus: Corpus, repository: str, stage: str, networks: dict[str, Networks], with_vectors: bool, made_up: MadeUp
) -> list:
    """Return a repository's examples for a stage. `networks` holds the earlier stages, fitted without each one."""
    make = {"terms": _terms, "shortlist": _shortlist, "candidates": _candidates, "gate": _gate}[stage]
    results = []
    for case, snapshot in with_variations(corpus, repository, made_up):
        if (stage == "gate" or not case.group.gate_only) and parse_query(case.task.prompt).terms:
            results.append(
                make(case, snapshot if with_vectors else replace(snapshot, vectors=None), networks[repository])
            )
    return [result for result in results if result]


def _example(
    case: Case, features: Features, right: Bools, rows: Ints | slice = slice(None), offsets: Floats | float = 0
) -> Example:
    names = tuple(features)
    matrix = as_matrix(features, names).T[rows].astype(np.float16, order="C")
    return Example(case.task.repo, case.group.weight, names, matrix, right[rows], offsets)


def _terms(case: Case, snapshot: Snapshot, _: Networks) -> Example | None:
    """A term is right if it stands in a span that the change touched."""
    files = [file for path in case.task.gold if (file := snapshot.file(path))]
    if not files or not any(case.task.gold.values()):
        return None
    terms = gather(snapshot, parse_query(case.task.prompt), _UNFITTED).terms
    table = SpanTable([file.document for file in files])
    (hits,) = table.hits(terms.hashes)
    touched = right_spans(case.task, [file.path for file in files], table)
    return _example(case, terms.features, np.isin(np.arange(len(terms.hashes)), hits.key[touched[hits.span]]))


def _shortlist(case: Case, snapshot: Snapshot, networks: Networks) -> Example | None:
    evidence: Evidence = gather(snapshot, parse_query(case.task.prompt), networks["terms"])
    features = shortlist_features(evidence)
    right = np.array([bool(file) and file.path in case.task.gold for file in snapshot.files])
    rough = (
        sum(features[name] for name in ("text", "stem", "names", "defines", "path_named")) + features["is_source"] / 2
    )
    order = np.argsort(-(rough + 100 * right))
    order = order[eligible(evidence, features)[order]]
    hard, rest = order[:HARD_FILES], order[HARD_FILES:]
    sample = rest[:: len(rest) // SAMPLED_FILES + 1]
    offsets = np.repeat([0, np.log(max(len(rest), 1) / max(len(sample), 1))], [len(hard), len(sample)])
    return _example(case, features, right, np.concatenate([hard, sample]), offsets) if right[hard].any() else None


def _find_candidates(case: Case, snapshot: Snapshot, networks: Networks) -> CandidateFeatures | None:
    return find_candidates(snapshot, parse_query(case.task.prompt), lambda _: False, networks)


def _candidates(case: Case, snapshot: Snapshot, networks: Networks) -> Candidates | None:
    if not (candidates := _find_candidates(case, snapshot, networks)):
        return None
    paths, table = [snapshot.at(slot).path for slot in candidates.slots], candidates.table
    files = _example(case, candidates.files, np.array([path in case.task.gold for path in paths]))
    # Only the scored groups need the spans of wrong files.
    rows = slice(None) if case.group.scored else files.right[table.file].nonzero()[0]
    spans = _example(case, candidates.spans, right_spans(case.task, paths, table), rows)
    return Candidates(case, paths, files, spans, table.file[rows], table.columns[SpanColumn.CHARS, rows])


def _gate(case: Case, snapshot: Snapshot, networks: Networks) -> Example | None:
    if not (candidates := _find_candidates(case, snapshot, networks)):
        return None
    chances = softmax(networks["files"].score(candidates.files))
    features = gate_features(candidates.evidence, candidates.files, chances, candidates.spans)
    return _example(case, features, np.array([bool(case.task.gold)]))


def right_spans(task: Task, paths: list[str], table: SpanTable) -> Bools:
    right = np.zeros(len(table), np.bool_)
    for place, path in enumerate(paths):
        lines = np.array(task.gold.get(path, []), np.int64).clip(1, len(table.documents[place].flags))
        right[table.span_of_line[table.first_line[place] + lines - 1]] = True
    return right
