"""Sending again what has left the agent's window, after compaction or a rewind."""

from collections import defaultdict
from functools import partial

from ctxroute.agents.events import Reply, SessionStarted, ToolFinished
from ctxroute.config.settings import load_settings
from ctxroute.text.query import parse_query
from ctxrouted.engine.context import EventContext
from ctxrouted.engine.routing import audience_of
from ctxrouted.engine.view import View
from ctxrouted.handlers.base import Handler
from ctxrouted.memory.activity import Kind
from ctxrouted.pack.budget import Budget
from ctxrouted.pack.plan import Place, take

MAX_TOKENS = 1200  # compaction has just made room, and this must not take much of it back
MAX_LINE = 65_535


class WorkingSet(Handler):
    def on_session_start(self, event: SessionStarted, context: EventContext) -> Reply | None:
        if event.source != "compact" or context.is_held_out:
            return None
        view = context.project.view()
        budget = Budget(min(load_settings(view.root).budget_tokens, MAX_TOKENS))
        packed = view.pack(partial(take, working_set(context, view)), budget, audience_of(view, context.conversation))
        context.mark_sent(packed)
        return Reply(packed.text)

    def after_tool(self, event: ToolFinished, context: EventContext) -> Reply | None:
        """Make up for a rewind. It shows in the transcript only after the next prompt, which so got too little."""
        return context.reply(context.route(parse_query(context.session.prompt))) if context.rewound else None


def working_set(context: EventContext, view: View) -> list[Place]:
    """The spans that were read or edited, the hottest first."""
    with context.project.memory.lock:
        touches = [touch for touch in context.conversation.touches if touch.kind in (Kind.READ, Kind.EDIT)]
    heat: defaultdict[Place, float] = defaultdict(float)
    for touch in touches:
        if file := view.file(touch.path):
            spans = file.document.spans_within(touch.first, touch.last or MAX_LINE)
            for span in spans:
                heat[file, span] += (touch.heat(touches[-1].at) + 1e-9) / len(spans)
    return sorted(heat, key=lambda place: -heat[place])
