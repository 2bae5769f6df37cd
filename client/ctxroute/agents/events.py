"""What happens in a conversation, whichever agent reports it, and what ctxroute answers."""

from dataclasses import dataclass
from pathlib import Path

from ctxroute.project import find_root


@dataclass(frozen=True)
class Place:
    """Where a conversation runs."""

    cwd: Path
    start: Path | None  # where the agent was started
    agent_config: Path  # holds the user's deny rules

    def root(self) -> Path | None:
        return find_root(self.cwd, self.start)


@dataclass(frozen=True)
class Event:
    name: str  # the agent's own name for it, which the reply must repeat
    session: str
    place: Place


@dataclass(frozen=True)
class SessionStarted(Event):
    pass


@dataclass(frozen=True)
class PromptSubmitted(Event):
    prompt: str


@dataclass(frozen=True)
class Reply:
    context: str = ""  # for the model
    notice: str = ""  # for the person
