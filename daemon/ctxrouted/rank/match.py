"""How well each file and span matches a text, in steps that are each a fitted network: terms, shortlist, files, spans.

The result says which code the words are about, if they are about any. Whether the agent will want it is for `forecast`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import numpy as np

from ctxroute.text.query import Query
from ctxrouted.arrays import Bools, Floats, Ints, largest
from ctxrouted.index.loader import File
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.rank.evidence import Evidence, gather
from ctxrouted.rank.files import file_features
from ctxrouted.rank.gate import gate_features, quoted_shares
from ctxrouted.rank.names import NamedFile
from ctxrouted.rank.network import Features, Networks, as_matrix, rows_of, sigmoid, softmax
from ctxrouted.rank.shortlist import shortlist_features
from ctxrouted.rank.spans import span_features
from ctxrouted.rank.table import SpanTable
from ctxrouted.rank.typos import with_typos_mended

SHORTLIST = 40
SKIMMED = 150
BY_MEANING = 8  # files that join the shortlist for their vectors alone, where no word leads to them

# What is kept of each file, for the forecast.
OF_SKIM = (
    "log_share",
    "text",
    "stem",
    "folder",
    "names",
    "defines",
    "path_named",
    "stem_named",
    "meaning",
    "role_asked_for",
)
OF_MATCH = (
    *("log_share", "place", "quoted", "title_coverage", "stem_share", "uses_named", "beside_attached", "frame"),
    *("span_coverage", "span_name_alone", "span_name_specific", "spans_meaning", "role_mentioned"),
)

IsHidden = Callable[[str], bool]


@dataclass(frozen=True, eq=False)
class Scored:
    """Some features of the files that match a text best. It outlives the snapshot, so it goes by paths."""

    names: tuple[str, ...]
    paths: Mapping[str, int] = field(default_factory=dict)  # each one's column, the best first
    matrix: Floats | None = None

    def of(self, paths: list[str], prefix: str) -> Features:
        """The features of these files; NaN for one that is not among the best."""
        rows = np.full((len(self.names), len(paths)), np.nan, np.float32)
        columns = np.array([self.paths.get(path, -1) for path in paths])
        if self.matrix is not None:
            rows[:, columns >= 0] = self.matrix[:, columns[columns >= 0]]
        return {prefix + name: row for name, row in zip(self.names, rows, strict=True)}

    def shares(self, count: int) -> dict[str, float]:
        """The best files, each with the chance that it is the one meant."""
        if self.matrix is None:
            return {}
        return {path: float(np.exp(self.matrix[0, column])) for path, column in islice(self.paths.items(), count)}


NO_SKIM = Scored(OF_SKIM)


@dataclass(frozen=True, eq=False)
class SpanShares:
    file: File
    shares: Floats  # they add up to 1
    named: Bools  # part of the one function that a short prompt names


@dataclass(frozen=True, eq=False)
class Match:
    skim: Scored = NO_SKIM
    files: Scored = field(default_factory=lambda: Scored(OF_MATCH))
    spans: Mapping[str, SpanShares] = field(default_factory=dict)
    whole: Mapping[str, float] = field(default_factory=dict)  # features of the text as a whole
    named: tuple[NamedFile, ...] = ()  # by their paths, beyond doubt
    fit: float = 0.0  # how much of the text the best files account for, to compare one project with another

    @property
    def about_code(self) -> float:
        """The probability that the text is about this project's code, by its words alone."""
        return float(sigmoid(np.array(self.whole["about_code"]))) if self.whole else 0

    @property
    def has_known_words(self) -> bool:
        """Whether the project has any of the text's words. Vectors find something near even to nonsense."""
        return bool(self.whole.get("top_known") or self.whole.get("path_named"))


@dataclass(frozen=True)
class CandidateFeatures:
    """Each step's features, which fitting needs too."""

    evidence: Evidence
    everywhere: Features  # by slot
    merits: Floats  # by slot: the shortlist's log-probabilities
    slots: Ints  # of the shortlist
    files: Features
    table: SpanTable
    spans: Features

    @cached_property
    def paths(self) -> list[str]:
        return [self.evidence.snapshot.at(slot).path for slot in self.slots]


def skim(snapshot: Snapshot, query: Query, networks: Networks) -> Scored:
    """The first two steps alone, which take a third of the time. Hidden files are among the result."""
    if not query.terms or not snapshot.live.any():
        return NO_SKIM
    evidence = gather(snapshot, query, networks["terms"])
    everywhere = shortlist_features(evidence)
    return _skimmed(snapshot, everywhere, _merits(evidence, everywhere, networks))


def match(snapshot: Snapshot, query: Query, is_hidden: IsHidden, networks: Networks) -> Match:
    found = find_candidates(snapshot, query, is_hidden, networks)
    if found is None:
        return Match()
    shares = softmax(networks["files"].score(found.files))
    order = np.argsort(-shares, kind="stable")
    features = found.files | {
        "log_share": np.log(shares + 1e-12),
        "place": order.argsort(),
        "quoted": quoted_shares(found.evidence, found.table),
    }
    whole = gate_features(found.evidence, found.files, shares, found.spans)
    whole["about_code"] = networks["gate"].score(whole)[0]
    return Match(
        _skimmed(snapshot, found.everywhere, found.merits, found.slots),
        Scored(OF_MATCH, {found.paths[place]: place for place in order.tolist()}, _matrix(features, OF_MATCH)),
        _span_shares(found, networks),
        {name: float(value) for name, value in whole.items()},
        tuple(named for named in found.evidence.named if named.certainty == 1 and not named.mention.is_inferred),
        float(shares @ (found.files["title_coverage"] + found.files["defines"] + found.files["path_named"])),
    )


def find_candidates(
    snapshot: Snapshot, query: Query, is_hidden: IsHidden, networks: Networks
) -> CandidateFeatures | None:
    """The shortlist and its features, or None if nothing connects any file with the text."""
    if not query.terms or not snapshot.live.any():
        return None
    evidence = gather(snapshot, with_typos_mended(snapshot, query), networks["terms"])
    everywhere = shortlist_features(evidence)
    merits = _merits(evidence, everywhere, networks)
    slots = _visible(snapshot, np.exp(merits), SHORTLIST, is_hidden)
    if "meaning" in everywhere:
        slots += _visible(
            snapshot, np.isfinite(merits) * everywhere["is_source"] * everywhere["meaning"], BY_MEANING, is_hidden
        )
    if not slots:
        return None
    shortlist = np.array(list(dict.fromkeys(slots)), np.int64)
    chances = softmax(merits[shortlist])
    table = SpanTable([snapshot.at(slot).document for slot in shortlist])
    spans = span_features(evidence, shortlist, table, chances)
    files = file_features(evidence, shortlist, everywhere, chances, table, spans)
    return CandidateFeatures(evidence, everywhere, merits, shortlist, files, table, spans)


def eligible(evidence: Evidence, features: Features) -> Bools:
    """Files that anything connects with the prompt, less those that the host has attached to it."""
    signals = ("text", "stem", "folder", "path_named", "near_named", "beside_attached", "role_asked_for")
    connected: Bools = np.asarray(sum(features[name] for name in signals) > 0) | (features.get("meaning", 0) > 1)
    connected[evidence.attached] = False
    return connected & evidence.snapshot.live


def _merits(evidence: Evidence, everywhere: Features, networks: Networks) -> Floats:
    """Each file's log-probability by the shortlist's network; minus infinity for one that is not eligible."""
    scores = np.where(eligible(evidence, everywhere), networks["shortlist"].score(everywhere), -np.inf).astype(
        np.float64
    )
    if np.isfinite(best := scores.max()):
        scores -= best + np.log(np.exp(scores - best).sum())
    return scores


def _visible(snapshot: Snapshot, scores: Floats, count: int, is_hidden: IsHidden) -> list[int]:
    best = largest(scores, 10 * count).tolist()
    return list(islice((slot for slot in best if not is_hidden(snapshot.at(slot).path)), count))


def _skimmed(snapshot: Snapshot, everywhere: Features, merits: Floats, also: Ints | None = None) -> Scored:
    slots = largest(np.exp(merits), SKIMMED)
    if also is not None:
        slots = np.concatenate([slots, np.setdiff1d(also, slots)])
    if not len(slots):
        return NO_SKIM
    features = rows_of(
        {name: everywhere[name] for name in OF_SKIM if name in everywhere} | {"log_share": merits}, slots
    )
    paths = {snapshot.at(slot).path: column for column, slot in enumerate(slots.tolist())}
    return Scored(OF_SKIM, paths, _matrix(features, OF_SKIM))


def _matrix(features: Features, names: tuple[str, ...]) -> Floats:
    """Without an embedding model, the features of meaning are NaN."""
    return as_matrix({name: features.get(name, np.nan) for name in names}, names)


def _span_shares(found: CandidateFeatures, networks: Networks) -> dict[str, SpanShares]:
    table = found.table
    scores = networks["spans"].score(found.spans)
    odds = np.exp(scores - table.best_in_file(scores)[table.file])
    shares = odds / np.add.reduceat(odds, table.first)[table.file]
    named = np.asarray(found.spans["name_alone"] * found.spans["is_function"]) > 0.5
    bounds = zip(found.slots.tolist(), table.first.tolist(), (table.first + table.counts).tolist(), strict=True)
    files = ((found.evidence.snapshot.at(slot), slice(first, end)) for slot, first, end in bounds)
    return {file.path: SpanShares(file, shares[own], named[own]) for file, own in files}
