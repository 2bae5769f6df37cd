"""Betting again as the agent works: after each batch of searches and reads, and once a plan is accepted."""

from ctxroute.agents.events import Action, Reply, Stopped, ToolFinished, ToolsFinished
from ctxroute.text.query import parse_query
from ctxrouted.engine.context import EventContext
from ctxrouted.engine.following import after_answer
from ctxrouted.engine.lookups import searches_in, with_hits
from ctxrouted.handlers.base import Handler
from ctxrouted.memory.activity import Access, Kind
from ctxrouted.memory.trail import with_round
from ctxrouted.rank.situation import Read, Round

MAX_ACCESSES = 40  # an agent that reports no batches never has them cleared


class Lookups(Handler):
    def before_prompt(self, event: object, context: EventContext) -> None:
        context.state("lookups").clear()  # of a batch that was interrupted

    def after_tool(self, event: ToolFinished, context: EventContext) -> None:
        """Keep what the batch's own event does not tell: the lines that were read, and the plan as accepted."""
        state = context.state("lookups")
        state["accesses"] = [*state.get("accesses", ()), *context.accesses][-MAX_ACCESSES:]
        if event.call.action == Action.PROPOSE and not event.result.failed:
            state["plan"] = event.call.text

    def after_tools(self, event: ToolsFinished, context: EventContext) -> Reply | None:
        state = context.state("lookups")
        accesses: list[Access] = state.pop("accesses", [])
        if plan := state.pop("plan", ""):
            return context.reply(context.route(parse_query(plan)))
        searches = searches_in(event.calls, event.place.cwd)
        reads = tuple(Read(each.path, each.first, each.last) for each in accesses if each.kind == Kind.READ)
        edits = tuple(dict.fromkeys(each.path for each in accesses if each.kind == Kind.EDIT))
        if searches or reads:
            hits = with_hits(context.project.view(), searches) if searches else ()
            return context.reply(context.route_on(Round(hits, reads, edits)))
        if edits:
            context.conversation.trail = with_round(context.conversation.trail, Round(edits=edits))
        return None

    def on_stop(self, event: Stopped, context: EventContext) -> None:
        """The last answer decides what "yes, do it" will mean."""
        if view := context.project.view_if_loaded():
            context.conversation.trail = after_answer(view, context.conversation.trail, event.answer)
