"""One prompt's way through a view: recall, rank, pack. Nothing here changes what is remembered."""

import os
import time
from dataclasses import dataclass, field

from ctxroute.config.keywords import load_keywords
from ctxroute.config.settings import load_settings
from ctxroute.text.query import Query
from ctxrouted.engine.view import View
from ctxrouted.memory.conversation import Conversation
from ctxrouted.memory.project import ProjectMemory
from ctxrouted.memory.seen import Seen
from ctxrouted.pack.budget import Budget
from ctxrouted.pack.packer import Audience, Packed
from ctxrouted.rank.memory_signals import MemorySignals
from ctxrouted.rank.network import Networks
from ctxrouted.rank.ranking import Ranking


@dataclass(frozen=True)
class Request:
    query: Query
    conversation: Conversation | None = None  # none for a new one
    remarks: tuple[str, ...] = ()  # to go with the code
    now: float = field(default_factory=time.time)


@dataclass(frozen=True)
class Routed:
    view: View
    signals: MemorySignals | None
    ranking: Ranking
    packed: Packed
    problems: tuple[str, ...]  # mistakes in the user's settings


def route(
    view: View, request: Request, memory: ProjectMemory | None = None, networks: Networks | None = None
) -> Routed:
    settings = load_settings(view.root)
    keywords = load_keywords(view.root)
    signals = None
    if memory:
        signals = memory.signals(request.conversation, request.query, view.snapshot.uncommitted, request.now)
    ranking = view.rank(request.query, signals, networks)
    audience = audience_of(view, request.conversation)
    packed = view.pack(ranking, Budget(settings.budget_tokens), audience, keywords.pinned, request.remarks)
    return Routed(view, signals, ranking, packed, settings.problems + view.visibility.problems + keywords.problems)


def audience_of(view: View, conversation: Conversation | None) -> Audience:
    root = str(view.root)
    cwd = os.path.realpath(view.visibility.place.cwd).rstrip("/") + "/"
    prefix = f"{root.removeprefix(cwd)}/" if root.startswith(cwd) else ""
    return Audience(conversation.seen if conversation else Seen(), prefix)
