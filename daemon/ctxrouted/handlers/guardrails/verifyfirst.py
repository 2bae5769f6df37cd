"""Changing a file without having looked at it."""

import os
import re
from pathlib import Path

from ctxroute.agents.claude.transcript import shows_read
from ctxroute.agents.events import Action, Event, Reply, ToolFinished, ToolStarting
from ctxroute.config.settings import load_settings
from ctxroute.repo.sources import read_text
from ctxroute.text.wrapper import printable
from ctxrouted.engine.context import EventContext
from ctxrouted.handlers.base import Handler
from ctxrouted.memory.activity import relative
from ctxrouted.memory.seen import line_hash

NAME = "verifyfirst"
MAX_GLIMPSED_LINES = 50_000
MAX_OUTPUT_LINES = 300
MIN_LINE_CHARS = 4  # a lone bracket has been seen everywhere

_GREP_PREFIX = re.compile(r"^(?:[^\s:]{1,300}[:-])?(?:\d+[:-])?")


class VerifyFirst(Handler):
    """Refuses a Write over a file that was never read, and with `strict_edits` an Edit to lines never seen."""

    def before_tool(self, event: ToolStarting, context: EventContext) -> Reply | None:
        call = event.call
        if call.action not in (Action.WRITE, Action.EDIT) or not call.path:
            return None
        if not (path := relative(str(call.path), context.project.root)) or not os.path.getsize(call.path):
            return None
        if call.action == Action.WRITE:
            if context.conversation.has_opened(path) or _in_transcript(event, call.path):
                return None
            reason = f"{printable(path)} has not been read in this conversation, and a Write would replace it."
            return Reply(deny=f"{reason} Read it first.", about=f"write over unread {printable(path)}")
        # An edit must quote what it replaces, and a mere warning would reach the agent only with the result.
        return self._before_edit(event, context, path) if load_settings().strict_edits else None

    def after_tool(self, event: ToolFinished, context: EventContext) -> None:
        """Lines that the agent wrote itself, or met in a command's output, are not unseen."""
        if not load_settings().strict_edits:
            return
        call = event.call
        glimpsed = context.state(NAME).setdefault("glimpsed", set())
        if len(glimpsed) > MAX_GLIMPSED_LINES:
            glimpsed.clear()
        if call.action == Action.EDIT and call.path:
            lines = read_text(call.path).split("\n")
            glimpsed.update(line_hash(line) for first, last in event.result.lines for line in lines[first - 1 : last])
        elif call.action in (Action.SEARCH, Action.SHELL):
            shown = event.result.output.split("\n", MAX_OUTPUT_LINES)[:MAX_OUTPUT_LINES]
            glimpsed.update(line_hash(form) for line in shown for form in (line, _GREP_PREFIX.sub("", line), line[1:]))

    def _before_edit(self, event: ToolStarting, context: EventContext, path: str) -> Reply | None:
        text, replaced = read_text(context.project.root / path), event.call.replaces.replace("\r\n", "\n")
        if not replaced or (at := text.find(replaced)) < 0:
            return None
        first = text.count("\n", 0, at) + 1
        lines = text.split("\n")[first - 1 : first + replaced.rstrip("\n").count("\n")]
        hashes = [line_hash(line) for line in lines if len(line.strip()) >= MIN_LINE_CHARS]
        glimpsed = context.state(NAME).get("glimpsed", ())
        if not hashes or any(each in glimpsed or context.conversation.seen.holds(path, [each]) for each in hashes):
            return None
        if not context.conversation.has_opened(path) and _in_transcript(event, context.project.root / path):
            return None
        fact = f"The lines from {printable(path)}:{first} that this edit changes have not been read in this window."
        return Reply(deny=f"{fact} Read them first.", about=f"edit to unread lines at {printable(path)}:{first}")


def _in_transcript(event: Event, path: Path) -> bool:
    """The daemon may have been down when the file was read."""
    return event.transcript is not None and shows_read(event.transcript, event.agent, path)
