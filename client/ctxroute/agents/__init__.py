"""Each agent's hook JSON, translated to and from our own events and replies."""

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from ctxroute.agents.events import Event, Reply

_MODULES = {"claude": "claude.hooks", "codex": "codex", "gemini": "gemini"}
NAMES = tuple(_MODULES)
# These do not say when injected text leaves their context, so nothing may be left out as already sent.
FORGETFUL = ("gemini",)


class Adapter(Protocol):
    def parse_event(self, payload: bytes, environment: Mapping[str, str]) -> "Event | None": ...

    def format_reply(self, event: "Event", reply: "Reply") -> bytes: ...


def adapter_for(name: str) -> Adapter | None:
    return import_module(f"{__name__}.{_MODULES[name]}") if name in NAMES else None
