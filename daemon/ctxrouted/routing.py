"""One prompt's way through a project: rank, then pack."""

from dataclasses import dataclass

from ctxroute.agents.events import Place
from ctxroute.policy.deny import deny_rules
from ctxroute.query import parse_query
from ctxroute.settings import load_settings
from ctxrouted.index.live import LiveIndex
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.pack.budget import Budget
from ctxrouted.pack.packer import Packed, pack
from ctxrouted.rank.network import Networks
from ctxrouted.rank.ranker import rank
from ctxrouted.rank.ranking import Ranking

# Long enough for a save to be indexed. After that the prompt goes on without the files that have changed.
CATCH_UP_SECONDS = 0.15


class NotReady(Exception):
    """The project has no index that may be used yet."""


@dataclass(frozen=True)
class Routed:
    snapshot: Snapshot
    ranking: Ranking
    packed: Packed
    problems: tuple[str, ...]  # mistakes in the user's settings


def route(index: LiveIndex, prompt: str, place: Place) -> Routed:
    routed = route_in(_snapshot(index), prompt, place)
    if routed.packed.stale:
        index.touch(routed.packed.stale)
        routed = route_in(_snapshot(index), prompt, place)
    return routed


def route_in(snapshot: Snapshot, prompt: str, place: Place, networks: Networks | None = None) -> Routed:
    settings = load_settings(snapshot.root)
    denied = deny_rules(snapshot.root, place.start, place.agent_config)
    ranking = rank(snapshot, parse_query(prompt), denied.covers, networks)
    packed = pack(snapshot.root, ranking, Budget(settings.budget_tokens))
    return Routed(snapshot, ranking, packed, settings.problems + denied.problems)


def _snapshot(index: LiveIndex) -> Snapshot:
    if snapshot := index.current(CATCH_UP_SECONDS):
        return snapshot
    raise NotReady(index.failure or "the index is being built")
