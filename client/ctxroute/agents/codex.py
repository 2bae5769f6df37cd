"""Codex CLI's hook JSON, which follows Claude Code's."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ctxroute import locations
from ctxroute.agents.claude import hooks as claude
from ctxroute.agents.events import Action, Event, Place, PromptSubmitted, Reply, SessionStarted, ToolStarting


def parse_event(payload: bytes, environment: Mapping[str, str]) -> Event | None:
    # Any variables of Claude Code's were inherited from it, and are about another conversation.
    event = claude.parse_event(payload, {})
    if event is None or not _is_handled(event):
        return None
    # The transcript has a format of its own. Without one, nothing tries to measure the context's fill.
    return replace(event, place=Place(event.place.cwd, None, Path(locations.home(), ".codex")), transcript=None)


def format_reply(event: Event, reply: Reply) -> bytes:
    # Codex does not support "ask" from this hook, so the command is refused instead.
    return claude.format_reply(event, replace(reply, deny=reply.deny or reply.ask))


def _is_handled(event: Event) -> bool:
    match event:
        case PromptSubmitted():
            return not event.prompt.lstrip().startswith("/handoff")
        case SessionStarted():  # any other start would claim a handoff that was left for Claude Code
            return event.source == "compact"
        case ToolStarting():  # reads are not reported, so every write would seem to be over an unread file
            return event.call.action == Action.SHELL
    return False
