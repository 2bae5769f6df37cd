"""Why a prompt got the files that it got, and why not another."""

import os
from dataclasses import dataclass

import numpy as np

from ctxroute.agents.events import Place
from ctxroute.listing import IGNORE_FILE
from ctxroute.policy.deny import DenyRules, deny_rules
from ctxroute.policy.sensitive import is_sensitive
from ctxroute.query import parse_query
from ctxroute.roles import is_noise
from ctxroute.sources import Reader
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.pack.packer import NEEDS_CODE, Packed
from ctxrouted.pack.plan import Tier
from ctxrouted.rank.network import Network, Networks, as_matrix
from ctxrouted.rank.ranker import SHORTLIST, Workings, networks_for, score, with_memory, work_out
from ctxrouted.rank.ranking import Ranking
from ctxrouted.rank.recollection import Recollection
from ctxrouted.routing import Routed

MAX_FILES = 10
MAX_REASONS = 5


@dataclass(frozen=True)
class Reason:
    feature: str
    value: float
    effect: float  # on the file's log-odds, against having the candidates' mean value


@dataclass(frozen=True)
class ExplainedFile:
    path: str
    score: float
    tier: Tier
    reasons: list[Reason]


@dataclass(frozen=True)
class Explanation:
    needs_code: float
    chars: int
    files: list[ExplainedFile]
    verdict: str | None  # on the file that was asked about


def explain(routed: Routed, prompt: str, place: Place, path: str | None) -> Explanation:
    snapshot, ranking, packed = routed.snapshot, routed.ranking, routed.packed
    denied, networks = deny_rules(snapshot.root, place.start, place.agent_config), networks_for(snapshot)
    workings = work_out(snapshot, parse_query(prompt), denied.covers, networks, routed.recollection)
    reasons = _reasons(workings, networks["files"]) if workings else {}
    if workings and routed.recollection:
        _add_memory(reasons, workings, routed.recollection, networks)
    files = [
        ExplainedFile(name, round(ranked.probability, 4), packed.tiers.get(name, Tier.COLD), reasons.get(name, []))
        for position, ranked in enumerate(ranking.files)
        if (name := ranked.file.path) == path or name in packed.tiers or position < MAX_FILES
    ]
    verdict = path and (_why_hidden(snapshot, path, denied) or _why_ranked_so(path, workings, ranking, packed))
    return Explanation(round(ranking.needs_code, 3), len(packed.text), files, verdict)


def _reasons(workings: Workings, network: Network) -> dict[str, list[Reason]]:
    matrix = as_matrix(workings.files, network.features)
    scores, effects = network.score_matrix(matrix), np.empty_like(matrix)
    for row in range(len(matrix)):
        levelled = matrix.copy()
        levelled[row] = matrix[row].mean() if len(scores) > 1 else 0  # a lone file has none to be set against
        effects[row] = scores - network.score_matrix(levelled)
    return {
        workings.evidence.snapshot.at(slot).path: [
            Reason(network.features[row], round(float(matrix[row, column]), 2), round(float(effects[row, column]), 2))
            for row in np.argsort(-abs(effects[:, column]))[:MAX_REASONS]
        ]
        for column, slot in enumerate(workings.slots)
    }


def _add_memory(reasons: dict[str, list[Reason]], workings: Workings, memory: Recollection, networks: Networks) -> None:
    """All that memory adds to a file goes under the name of its strongest part."""
    scores = score(workings, networks)
    gains = with_memory(workings, scores, memory, networks).files - scores.files
    parts = {"keyword": memory.keyword, "topic": memory.topic, "heat": memory.heat, "lasting_heat": memory.lasting}
    blank = float(networks["remembered_files"].score(dict.fromkeys(networks["remembered_files"].features, 0.0))[0])
    for path, gain in zip(workings.paths, (gains - blank).tolist(), strict=True):
        if abs(gain) >= 0.05:
            name = next((name for name, part in parts.items() if path in part), "used_together")
            reasons[path].insert(0, Reason(name, round(parts.get(name, {}).get(path, 0), 2), round(gain, 2)))


def _why_hidden(snapshot: Snapshot, path: str, denied: DenyRules) -> str | None:
    absolute = os.path.normpath(f"{snapshot.root}/{path}")
    if not absolute.startswith(f"{snapshot.root}/"):
        return "it is outside the project"
    if not os.path.isfile(absolute):
        return "there is no such file"
    if is_sensitive(absolute):
        return "its name marks it as holding secrets, so it is never sent"
    if denied.covers(path):
        return "a Read rule under permissions.deny in Claude Code's settings covers it"
    if snapshot.file(path):
        return None
    if is_noise(path):
        return "its name marks it as a binary, a lock file, a dependency or built output"
    if Reader(snapshot.root).read(path) is None:
        return "it is a link, unreadable, too large, binary, minified or generated"
    return f"git or {IGNORE_FILE} ignores it"


def _why_ranked_so(path: str, workings: Workings | None, ranking: Ranking, packed: Packed) -> str:
    if path in packed.tiers:
        return "its code is sent" if packed.tiers[path] == Tier.HOT else "it is outlined or named, without its code"
    if workings and workings.evidence.snapshot.slots[path] in workings.evidence.attached:
        return "the prompt attaches it with @, so the agent has it already"
    if ranking.needs_code < NEEDS_CODE:
        return "nothing is sent, because the prompt does not seem to be about this code"
    for position, ranked in enumerate(ranking.files, 1):
        if ranked.file.path == path:
            return (
                f"it is number {position}, and at {ranked.probability:.1%} none of it is likely enough to earn its room"
            )
    return f"too little connects it with the prompt: it is not among the best {SHORTLIST} files"
