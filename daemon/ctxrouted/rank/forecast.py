"""The probability that the agent will want each file and span, from all that is known at this moment."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ctxroute.repo.roles import Role
from ctxrouted.arrays import Floats
from ctxrouted.index.document import SpanColumn
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.rank.floors import Floor, declared_floors, floors_of
from ctxrouted.rank.match import IsHidden
from ctxrouted.rank.network import WEIGHTS_FILE, Features, Networks, load_networks, shipped_networks
from ctxrouted.rank.passages import passage_features
from ctxrouted.rank.prospects import find_prospects
from ctxrouted.rank.ranking import RankedFile, Ranking
from ctxrouted.rank.reasons import Reason, Reasons
from ctxrouted.rank.situation import Situation
from ctxrouted.rank.trees import TREES_FILE, Forests, load_forests, shipped_forests

MAX_RANKED = 40
MAX_WITH_PASSAGES = 4
PASSAGES_PROBABILITY = 0.15
PROPOSED_PROBABILITY = 0.3
PASSAGES_CHARS = 4000  # a smaller file is sent whole or not at all
TOP_CHARS = 1500  # of a changelog: enough to show its form and the entries under way
SOON_SHARE = 0.5  # of a floor: how much of the next round such a file is taken to be


@dataclass(frozen=True)
class Models:
    """By default, those that ship."""

    forests: Forests = field(default_factory=shipped_forests)
    networks: Mapping[bool, Networks] = field(default_factory=shipped_networks)  # with and without vectors

    def networks_for(self, snapshot: Snapshot) -> Networks:
        return self.networks[snapshot.vectors is not None]


def load_models(folder: Path) -> Models:
    """Those that a fit has written to this folder."""
    return Models(load_forests(folder / TREES_FILE.name), load_networks(folder / WEIGHTS_FILE.name))


def forecast(snapshot: Snapshot, situation: Situation, is_hidden: IsHidden, forests: Forests) -> Ranking:
    floors = floors_of(snapshot, situation)
    attached = _attached(snapshot, situation)
    prospects = find_prospects(snapshot, situation, lambda path: path in attached or is_hidden(path), floors)
    if prospects is None:
        return Ranking()
    paths = [file.path for file in prospects.files]
    features = prospects.features
    wanted = forests["wanted"].probabilities(features)
    soon = np.minimum(forests["soon"].probabilities(features), wanted)
    raised = _raise(wanted, soon, paths, floors)
    if situation.remembered.declared:
        rising = {paths[place]: float(wanted[place]) for place in wanted.argsort().tolist()}
        raised |= _raise(wanted, soon, paths, declared_floors(situation, rising))
    to_change = np.zeros(len(paths)) if situation.trail.rounds else _to_change(features, wanted, forests)
    is_known = ~np.isnan(features["turns_since_opened"]) | ~np.isnan(features["hit_age"])
    best = np.argsort(-wanted, kind="stable")[:MAX_RANKED].tolist()
    files = [
        RankedFile(prospects.files[at], float(wanted[at]), float(soon[at]), float(to_change[at]), bool(is_known[at]))
        for at in best
    ]
    if situation.trail.rounds:
        probed = {search.within for search in situation.trail.rounds[-1].searches}
        files = [replace(ranked, is_probed=True) if ranked.file.path in probed else ranked for ranked in files]
        files = _with_passages(files, situation, forests)
    else:
        files = [_with_proposed_spans(_with_matched_spans(ranked, situation), situation) for ranked in files]
    reasons = Reasons(paths, features, forests["wanted"], raised)
    return Ranking(tuple(files), reasons, situation.trail.request.about_code)


def _attached(snapshot: Snapshot, situation: Situation) -> set[str]:
    """The files that come with the request itself. By the next round they count as read."""
    named = () if situation.trail.rounds else situation.trail.request.named
    return {snapshot.at(each.slot).path for each in named if each.mention.attached}


def _to_change(features: Features, wanted: Floats, forests: Forests) -> Floats:
    """The spans that the words lead to are worth something only in a file that the words lead to as well."""
    edited = np.minimum(forests["edited"].probabilities(features), wanted)
    chances: Floats = np.sqrt(edited * np.nan_to_num(np.exp(features["match_log_share"])))
    return chances


def _raise(wanted: Floats, soon: Floats, paths: list[str], floors: Mapping[str, Floor]) -> dict[str, Reason]:
    """Raise the probabilities in place. Returns the reason for each that rose."""
    reasons = {}
    for place, path in enumerate(paths):
        if (floor := floors.get(path)) and floor.probability > wanted[place]:
            reasons[path] = Reason(floor.reason, 1, round(_log_odds(floor.probability) - _log_odds(wanted[place]), 2))
            wanted[place] = floor.probability
            soon[place] = max(soon[place], SOON_SHARE * floor.probability)
    return reasons


def _log_odds(probability: float) -> float:
    return float(np.log(probability / (1 - probability)))


def _with_matched_spans(ranked: RankedFile, situation: Situation) -> RankedFile:
    """With the spans that the request's words lead to. Of a changelog, it is the top that is wanted."""
    file = ranked.file
    if file.role == Role.CHANGELOG and ranked.probability >= 0.5:
        chars = file.document.spans[:, SpanColumn.CHARS].astype(np.int64)
        is_top = chars.cumsum() - chars < TOP_CHARS
        return replace(ranked, sought=is_top / is_top.sum(), soon=0)
    matched = situation.trail.request.spans.get(file.path)
    if matched is None or matched.file.digest != file.digest:
        return ranked
    return replace(ranked, sought=matched.shares, named=matched.named)


def _with_proposed_spans(ranked: RankedFile, situation: Situation) -> RankedFile:
    """With the functions that the last answer named, unless the request refuses or has a subject of its own."""
    trail = situation.trail
    moves_on = trail.request.about_code >= 0.5 or trail.wording["opens_with_refusal"]
    if ranked.probability < PROPOSED_PROBABILITY or not trail.proposed or moves_on:
        return ranked
    document = ranked.file.document
    proposed = np.zeros(len(document.spans), np.bool_)
    for symbol in document.all_symbols():
        if symbol.kind == "function" and symbol.name in trail.proposed:
            proposed[document.spans_within(symbol.line, symbol.end)] = True
    return replace(ranked, proposed=proposed) if proposed.any() else ranked


def _with_passages(files: list[RankedFile], situation: Situation, forests: Forests) -> list[RankedFile]:
    """With the spans that the next read will take in, for the likeliest large files."""
    likely = (ranked for ranked in files if ranked.probability >= PASSAGES_PROBABILITY)
    large = [ranked for ranked in likely if ranked.file.document.chars > PASSAGES_CHARS][:MAX_WITH_PASSAGES]
    return [
        replace(ranked, read=forests["passages"].probabilities(passage_features(ranked.file, situation)))
        if ranked in large
        else ranked
        for ranked in files
    ]
