"""One prompt's way through a project: recollect, rank, pack. Nothing here changes what is remembered."""

import os
import time
from dataclasses import dataclass, field

from ctxroute.agents.events import Place
from ctxroute.config.keywords import load_keywords
from ctxroute.config.settings import load_settings
from ctxroute.privacy.deny import DenyRules, deny_rules
from ctxroute.text.query import Query
from ctxrouted.index.live import LiveIndex
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.memory.conversation import Conversation
from ctxrouted.memory.project import ProjectMemory
from ctxrouted.memory.seen import Seen
from ctxrouted.pack.budget import Budget
from ctxrouted.pack.packer import Audience, Packed, pack
from ctxrouted.rank.memory_signals import MemorySignals
from ctxrouted.rank.network import Networks
from ctxrouted.rank.ranker import rank
from ctxrouted.rank.ranking import Ranking

# Long enough for a save to be indexed. After that the prompt goes on without the files that have changed.
CATCH_UP_SECONDS = 0.15


class NotReady(Exception):
    """The project has no index that may be used yet."""


@dataclass(frozen=True)
class Request:
    query: Query
    place: Place
    memory: ProjectMemory | None = None
    conversation: Conversation | None = None  # none for a new one
    remarks: tuple[str, ...] = ()  # to go with the code
    now: float = field(default_factory=time.time)


@dataclass(frozen=True)
class Routed:
    snapshot: Snapshot
    recollection: MemorySignals | None
    ranking: Ranking
    packed: Packed
    problems: tuple[str, ...]  # mistakes in the user's settings


def route(index: LiveIndex, request: Request) -> Routed:
    routed = route_in(current(index), request)
    if routed.packed.stale:
        index.touch(routed.packed.stale)
        routed = route_in(current(index), request)
    return routed


def route_in(snapshot: Snapshot, request: Request, networks: Networks | None = None) -> Routed:
    root, memory, conversation = snapshot.root, request.memory, request.conversation
    settings, keywords, denied = load_settings(root), load_keywords(root), denied_in(snapshot, request.place)
    recollection = memory.recollect(conversation, request.query, snapshot, request.now) if memory else None
    ranking = rank(snapshot, request.query, denied.covers, networks, recollection)
    pinned = [file for path in keywords.pinned if (file := snapshot.file(path)) and not denied.covers(path)]
    audience = audience_of(snapshot, request.place, conversation)
    packed = pack(root, ranking, Budget(settings.budget_tokens), audience, pinned, request.remarks)
    return Routed(snapshot, recollection, ranking, packed, settings.problems + denied.problems + keywords.problems)


def current(index: LiveIndex) -> Snapshot:
    if snapshot := index.current(CATCH_UP_SECONDS):
        return snapshot
    raise NotReady(index.failure or "the index is being built")


def denied_in(snapshot: Snapshot, place: Place) -> DenyRules:
    return deny_rules(snapshot.root, place.start, place.agent_config)


def audience_of(snapshot: Snapshot, place: Place, conversation: Conversation | None) -> Audience:
    root, cwd = str(snapshot.root), os.path.realpath(place.cwd).rstrip("/") + "/"
    prefix = f"{root.removeprefix(cwd)}/" if root.startswith(cwd) else ""
    return Audience(conversation.seen if conversation else Seen(), prefix)
