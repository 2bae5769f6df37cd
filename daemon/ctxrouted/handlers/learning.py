"""Learning from what the agent does, and counting its effort."""

from ctxroute.agents.claude.window import context_tokens
from ctxroute.agents.events import SessionStarted, Stopped, ToolFinished
from ctxrouted.engine.context import EventContext
from ctxrouted.handlers.base import Handler
from ctxrouted.memory import efforts
from ctxrouted.memory.learning import learn_from_tool


class Learning(Handler):
    def on_session_start(self, event: SessionStarted, context: EventContext) -> None:
        context.project.load()  # so that the first prompt finds it warm

    def after_tool(self, event: ToolFinished, context: EventContext) -> None:
        project = context.project
        project.load()
        efforts.count_call(project.store, event)
        context.accesses = learn_from_tool(project.engine.memory, project.visibility, event, context.now)

    def on_stop(self, event: Stopped, context: EventContext) -> None:
        efforts.note_context(context.project.store, event, context_tokens(context.session.status, event.transcript))
