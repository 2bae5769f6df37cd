"""What our own handlers have beyond a plugin's interface."""

from ctxroute.agents.events import Reply, SubagentStarted
from ctxroute.plugin import Callbacks
from ctxrouted.engine.context import EventContext


class Handler(Callbacks[EventContext]):
    """It is called only for events in a project, and gets the project's view and memory.

    One instance serves all conversations. It runs on the hook's own path, so it has a millisecond or two.
    """

    needs_project = True  # a guardrail that sets this to false is called outside projects too, with no context

    def on_subagent_start(self, event: SubagentStarted, context: EventContext) -> Reply | None:
        return None
