"""Asking the hook to format an edited file. The daemon's PATH is not the project's, so it runs nothing itself."""

from ctxroute.agents.events import Action, Reply, ToolFinished
from ctxroute.plugin import Context, Plugin


class Format(Plugin):
    """Runs the project's own formatter after an edit. Off until enabled for a project."""

    def after_tool(self, event: ToolFinished, context: Context) -> Reply | None:
        return (
            Reply(format=True) if event.call.action in (Action.EDIT, Action.WRITE) and not event.result.failed else None
        )
