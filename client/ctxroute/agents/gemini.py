"""Gemini CLI's hook JSON: prompts, and shell commands before they run."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ctxroute import locations
from ctxroute.agents.claude.hooks import MAX_PAYLOAD_BYTES
from ctxroute.agents.events import Action, Event, Place, PromptSubmitted, Reply, ToolCall, ToolStarting
from ctxroute.agents.fields import text

SHELL_TOOL = "run_shell_command"

# The prompt arrives with the files that it names with @ appended, and after what other hooks said at the start.
_NOT_TYPED = re.compile(r"\A<hook_context>.*?</hook_context>\s*|\n--- Content from referenced files ---.*", re.DOTALL)


def parse_event(payload: bytes, environment: Mapping[str, str]) -> Event | None:
    try:
        fields = json.loads(payload.decode(errors="replace")) if len(payload) <= MAX_PAYLOAD_BYTES else None
    except (ValueError, RecursionError):
        return None
    name, session, cwd = text(fields, "hook_event_name"), text(fields, "session_id"), Path(text(fields, "cwd"))
    config = Path(locations.home(), ".gemini")
    if name == "BeforeAgent" and not (prompt := _NOT_TYPED.sub("", text(fields, "prompt"))).startswith("/handoff"):
        return PromptSubmitted(name=name, place=Place(cwd, cwd, config), session=session, prompt=prompt)
    if name == "BeforeTool" and text(fields, "tool_name") == SHELL_TOOL:
        place = Place(cwd / text(fields, "tool_input", "dir_path"), cwd, config)
        call = ToolCall("", SHELL_TOOL, Action.SHELL, text=text(fields, "tool_input", "command"))
        return ToolStarting(name=name, place=place, session=session, call=call)
    return None


def format_reply(event: Event, reply: Reply) -> bytes:
    output: dict[str, Any] = {"systemMessage": reply.notice} if reply.notice else {}
    # After "ask", a run without a terminal hangs, and the payload does not say which kind of run this is.
    if reason := reply.deny or reply.ask:
        output |= {"decision": "deny", "reason": reason}
    elif reply.context and isinstance(event, PromptSubmitted):
        output["hookSpecificOutput"] = {"hookEventName": event.name, "additionalContext": reply.context}
    return json.dumps(output).encode() if output else b""
