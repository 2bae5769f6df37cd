from ctxroute.agents.events import Reply, ToolStarting
from ctxroute.guard import judge
from ctxrouted.handlers.guardrails.base import BuiltIn, Inside


class Guard(BuiltIn):
    """Denies commands that destroy the system or home, and asks before what is hard to undo."""

    def before_tool(self, event: ToolStarting, context: Inside) -> Reply | None:
        return judge(event.call, event.place.cwd, context.root)
