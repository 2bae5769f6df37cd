"""One bet's way through a view: follow, recall, forecast, pack. Nothing here changes what is remembered."""

import os
import time
from dataclasses import dataclass, field

from ctxroute.config.keywords import load_keywords
from ctxroute.config.settings import load_settings
from ctxroute.text.query import Query
from ctxrouted.engine.facts.facts import Fact, facts_for, facts_of_leads
from ctxrouted.engine.following import after_request, after_round
from ctxrouted.engine.view import View
from ctxrouted.memory.conversation import Conversation
from ctxrouted.memory.project import ProjectMemory
from ctxrouted.memory.seen import Seen
from ctxrouted.pack.budget import MAX_PARTS, Budget
from ctxrouted.pack.packer import Audience, Packed
from ctxrouted.pack.plan import Part, Window, plan
from ctxrouted.pack.stakes import stakes_for
from ctxrouted.rank.ranking import Ranking
from ctxrouted.rank.situation import Remembered, Round, Situation, Trail

FACTS_SHARE = 0.6  # of the budget, at most


@dataclass(frozen=True)
class Request:
    query: Query
    conversation: Conversation | None = None  # none for a new one
    trail: Trail = field(default_factory=Trail)  # as it was before this moment
    looked: Round | None = None  # the tool calls that have just finished; none if the query has just come
    remarks: tuple[str, ...] = ()  # to go with the code
    parts: int = MAX_PARTS
    now: float = field(default_factory=time.time)

    @property
    def is_subagent(self) -> bool:
        return bool(self.conversation and self.conversation.agent)


@dataclass(frozen=True)
class Routed:
    view: View
    situation: Situation
    ranking: Ranking
    packed: Packed
    facts: tuple[Fact, ...]  # those that the text holds
    problems: tuple[str, ...]  # mistakes in the user's settings

    @property
    def paths(self) -> tuple[str, ...]:
        """The files that the text shows or names."""
        return tuple(dict.fromkeys([*self.packed.tiers, *(path for fact in self.facts for path in fact.paths)]))


def route(view: View, request: Request, memory: ProjectMemory | None = None) -> Routed:
    settings = load_settings(view.root)
    keywords = load_keywords(view.root)
    situation = situation_of(view, request, memory)
    ranking = view.forecast(situation)
    audience = audience_of(view, request.conversation)
    budget = Budget(settings.budget_tokens, request.parts)
    facts = [] if request.looked else facts_of(view, request.query, situation, audience, budget)
    pinned = [] if request.looked else list(filter(None, map(view.file, keywords.pinned)))

    def planner(room: int, window: Window) -> list[Part]:
        return plan(ranking, room, window, stakes_for(request.is_subagent, bool(request.looked)), pinned)

    packed = view.pack(planner, budget, audience, [*(fact.text for fact in facts), *request.remarks])
    problems = settings.problems + view.visibility.problems + keywords.problems
    return Routed(view, situation, ranking, packed, tuple(facts) if packed.texts else (), problems)


def facts_of(view: View, query: Query, situation: Situation, audience: Audience, budget: Budget) -> list[Fact]:
    exact = facts_for(view, query, audience, int(budget.chars * FACTS_SHARE))
    return [*facts_of_leads(view, situation.trail.leads, audience), *exact]


def situation_of(view: View, request: Request, memory: ProjectMemory | None) -> Situation:
    if request.looked:
        trail = after_round(view, request.trail, request.looked)
    else:
        trail = after_request(view, request.trail, request.query)
    remembered = Remembered()
    if memory:
        remembered = memory.recall(request.conversation, request.query, view.snapshot.uncommitted, request.now)
    return Situation(trail, remembered, request.is_subagent)


def audience_of(view: View, conversation: Conversation | None) -> Audience:
    root = str(view.root)
    cwd = os.path.realpath(view.visibility.place.cwd).rstrip("/") + "/"
    prefix = f"{root.removeprefix(cwd)}/" if root.startswith(cwd) else ""
    return Audience(conversation.seen if conversation else Seen(), prefix)
