"""The guard, as a plugin. The hook runs the same rules by itself when the daemon gives no answer."""

from ctxroute.agents.events import Reply, ToolStarting
from ctxroute.guard import judge
from ctxroute.plugin import Context, Plugin


class Guard(Plugin):
    """Denies commands that destroy the system or home, and asks before what is hard to undo."""

    def before_tool(self, event: ToolStarting, context: Context) -> Reply | None:
        return judge(event.call, event.place.cwd, context.root)
