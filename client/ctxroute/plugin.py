"""The interface of a plugin. A package registers a subclass of `Plugin` under the entry point `ctxroute.plugins`."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from ctxroute.agents.events import (
    PromptSubmitted,
    Reply,
    SessionStarted,
    Stopped,
    ToolFinished,
    ToolsFinished,
    ToolStarting,
)

__all__ = [
    "Context",
    "Plugin",
    "PromptSubmitted",
    "Reply",
    "SessionStarted",
    "Stopped",
    "ToolFinished",
    "ToolStarting",
    "ToolsFinished",
]


@dataclass(frozen=True)
class Context:
    root: Path | None  # of the project, if the conversation is in one
    state: dict[str, Any] = field(default_factory=dict)  # this plugin's own, for this agent in this conversation
    sent: tuple[str, ...] = ()  # after a prompt: the files that were routed to it


AnyContext = TypeVar("AnyContext")


class Callbacks(Generic[AnyContext]):
    """Override those that you need. Each returns a `Reply`, or None to say nothing."""

    def on_session_start(self, event: SessionStarted, context: AnyContext) -> Reply | None:
        return None

    def before_prompt(self, event: PromptSubmitted, context: AnyContext) -> Reply | None:
        """May set `query`, or `deny` to halt the prompt."""
        return None

    def after_prompt(self, event: PromptSubmitted, context: AnyContext) -> Reply | None:
        return None

    def before_tool(self, event: ToolStarting, context: AnyContext) -> Reply | None:
        """May set `deny` or `ask`. There is no way to allow a call, which would skip the user's own permissions."""
        return None

    def after_tool(self, event: ToolFinished, context: AnyContext) -> Reply | None:
        return None

    def after_tools(self, event: ToolsFinished, context: AnyContext) -> Reply | None:
        """Once for each batch of calls, with those that the host refused to run."""
        return None

    def on_stop(self, event: Stopped, context: AnyContext) -> Reply | None:
        """Only `notice` counts: anything else would wake the agent."""
        return None


class Plugin(Callbacks[Context]):
    pass
