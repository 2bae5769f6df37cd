"""Routing a subagent's task to it. The event that starts one does not say which task it was given."""

from ctxroute.agents.claude.transcript import call_behind
from ctxroute.agents.events import Action, PromptSubmitted, Reply, SubagentStarted, ToolCall, ToolFinished, ToolStarting
from ctxroute.text.query import parse_query
from ctxrouted.engine.context import EventContext
from ctxrouted.handlers.base import Handler


class Subagents(Handler):
    def before_prompt(self, event: PromptSubmitted, context: EventContext) -> None:
        context.session.delegated.clear()
        context.session.unbriefed.clear()

    def before_tool(self, event: ToolStarting, context: EventContext) -> None:
        if event.call.action == Action.DELEGATE:
            context.session.delegated[event.call.id] = event.call

    def on_subagent_start(self, event: SubagentStarted, context: EventContext) -> Reply | None:
        """Brief it, unless several tasks of its type are under way: it then waits, rather than get another's."""
        session = context.session
        tasks = [call for call in session.delegated.values() if call.agent_type == event.agent_type]
        if len(tasks) == 1 and not session.unbriefed:
            return _brief(context, tasks[0])
        if tasks:
            session.unbriefed.add(event.agent)
        return None

    def after_tool(self, event: ToolFinished, context: EventContext) -> Reply | None:
        """Brief one that had to wait. By its first tool call, the transcript says which task is its own."""
        session = context.session
        if event.agent not in session.unbriefed or not event.transcript:
            return None
        session.unbriefed.remove(event.agent)
        task = session.delegated.get(call_behind(event.transcript, event.agent))
        return _brief(context, task) if task else None


def _brief(context: EventContext, task: ToolCall) -> Reply | None:
    del context.session.delegated[task.id]
    return context.reply(context.route(parse_query(task.text)))
