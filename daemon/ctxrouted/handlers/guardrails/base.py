"""What a built-in plugin has beyond the public interface."""

from dataclasses import dataclass

from ctxroute.plugin import Callbacks, Context
from ctxrouted.engine.context import EventContext
from ctxrouted.engine.projects import Projects


@dataclass(frozen=True)
class Inside(Context):
    scene: EventContext | None = None  # the index and the memory, if the conversation is in a project


class BuiltIn(Callbacks[Inside]):
    """One instance serves all conversations. It runs on the hook's own path, so it has a millisecond or two."""

    def __init__(self, projects: Projects) -> None:
        self.projects = projects
