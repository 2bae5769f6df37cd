"""Sending again what has left the agent's window, after compaction or a rewind."""

from collections import defaultdict
from dataclasses import replace

from ctxroute.agents.events import Reply, SessionStarted, ToolFinished
from ctxroute.config.settings import load_settings
from ctxroute.text.query import parse_query
from ctxrouted.engine.context import EventContext
from ctxrouted.engine.routing import audience_of
from ctxrouted.engine.view import View
from ctxrouted.handlers.base import Handler
from ctxrouted.index.loader import File
from ctxrouted.memory.activity import Kind
from ctxrouted.pack.budget import Budget
from ctxrouted.pack.plan import all_spans
from ctxrouted.rank.ranking import RankedFile, RankedSpan, Ranking

BUDGET_SHARE = 0.6  # compaction has just made room, and this must not take much of it back


class WorkingSet(Handler):
    def on_session_start(self, event: SessionStarted, context: EventContext) -> Reply | None:
        if event.source != "compact" or context.is_held_out:
            return None
        view = context.project.view()
        budget = Budget(int(load_settings(view.root).budget_tokens * BUDGET_SHARE))
        packed = view.pack(working_set(context, view), budget, audience_of(view, context.conversation))
        context.mark_sent(packed)
        return Reply(packed.text)

    def after_tool(self, event: ToolFinished, context: EventContext) -> Reply | None:
        """Make up for a rewind. It shows in the transcript only after the next prompt, which so got too little."""
        routed = context.route(parse_query(context.session.prompt)) if context.rewound else None
        return Reply(routed.packed.text) if routed else None


def working_set(context: EventContext, view: View) -> Ranking:
    """The files and spans that were read or edited, with their share of the heat in place of a probability."""
    with context.project.memory.lock:
        touches = [touch for touch in context.conversation.touches if touch.kind in (Kind.READ, Kind.EDIT)]
    by_file: defaultdict[File, float] = defaultdict(float)
    by_span: defaultdict[RankedSpan, float] = defaultdict(float)
    for touch in touches:
        if file := view.file(touch.path):
            heat = touch.heat(touches[-1].at) + 1e-9
            spans = all_spans(file, 0)
            if touch.first:
                spans = [span for span in spans if span.start <= touch.last and span.end >= touch.first]
            by_file[file] += heat
            for span in spans:
                by_span[span] += heat / len(spans)
    total = sum(by_file.values())
    files = [RankedFile(file, heat / total) for file, heat in by_file.items()]
    spans = [replace(span, probability=heat / total) for span, heat in by_span.items()]
    return Ranking(
        tuple(sorted(files, key=lambda ranked: -ranked.probability)),
        tuple(sorted(spans, key=lambda span: -span.probability)),
        needs_code=1,
    )
