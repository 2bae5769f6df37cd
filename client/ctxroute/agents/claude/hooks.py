"""Claude Code's hook JSON. Every field is treated as optional, and other programs' payloads are passed over."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ctxroute.agents.claude.settings import config_folder
from ctxroute.agents.claude.tools import as_accepted, parse_batched, parse_call, parse_result
from ctxroute.agents.events import (
    Event,
    Place,
    PromptSubmitted,
    Reply,
    SessionStarted,
    Stopped,
    SubagentStarted,
    ToolFinished,
    ToolResult,
    ToolsFinished,
    ToolStarting,
)
from ctxroute.agents.fields import field, items, number, text
from ctxroute.text.wrapper import within

MAX_PAYLOAD_BYTES = 32_000_000
# The host replaces a context of more than 10,000 UTF-16 units with a preview. A notice does not count towards it.
MAX_CONTEXT_UNITS = 9990
MAX_NOTICE_UNITS = 900
MAX_REASON_UNITS = 4500


def place_of(cwd: Path, environment: Mapping[str, str]) -> Place:
    start = environment.get("CLAUDE_PROJECT_DIR")
    window = environment.get("CLAUDE_CODE_AUTO_COMPACT_WINDOW", "")[:12]
    process = environment.get("CLAUDE_PID", "")
    return Place(
        cwd,
        Path(start) if start and "\0" not in start else None,
        config_folder(environment, cwd),
        process,
        int(window) if window.isdecimal() else 0,
    )


def parse_event(payload: bytes, environment: Mapping[str, str]) -> Event | None:
    try:
        fields = json.loads(payload.decode(errors="replace")) if len(payload) <= MAX_PAYLOAD_BYTES else None
    except (ValueError, RecursionError):
        return None
    name, transcript = text(fields, "hook_event_name"), text(fields, "transcript_path")
    place = place_of(Path(text(fields, "cwd") or environment.get("CLAUDE_PROJECT_DIR", "")), environment)
    common: dict[str, Any] = {
        "name": name,
        "place": place,
        "session": text(fields, "session_id"),
        "agent": text(fields, "agent_id"),
        "turn": text(fields, "prompt_id"),
        "model": text(fields, "model"),
        "window": number(fields, "context_window", "context_window_size"),
        "transcript": Path(transcript) if transcript.endswith(".jsonl") else None,
    }
    call = parse_call(text(fields, "tool_use_id"), text(fields, "tool_name"), field(fields, "tool_input"), place.cwd)
    match name if "\0" not in str(place.cwd) else "":
        case "SessionStart":
            return SessionStarted(**common, source=text(fields, "source"))
        case "UserPromptSubmit":
            return PromptSubmitted(**common, prompt=text(fields, "prompt"))
        case "PreToolUse":
            return ToolStarting(**common, call=call)
        case "PostToolUse":
            response = field(fields, "tool_response")
            return ToolFinished(**common, call=as_accepted(call, response), result=parse_result(response))
        case "PostToolUseFailure" if not field(fields, "is_interrupt"):
            return ToolFinished(**common, call=call, result=ToolResult(text(fields, "error"), failed=True))
        case "PostToolBatch":
            return ToolsFinished(
                **common, calls=tuple(parse_batched(each, place.cwd) for each in items(fields, "tool_calls"))
            )
        case "Stop":
            return Stopped(**common, answer=text(fields, "last_assistant_message"))
        case "SubagentStart":
            return SubagentStarted(**common, agent_type=text(fields, "agent_type"))
    return None


def format_reply(event: Event, reply: Reply) -> bytes:
    output: dict[str, Any] = {"systemMessage": within(reply.notice, MAX_NOTICE_UNITS)} if reply.notice else {}
    own, reason = {}, within(reply.deny or reply.ask, MAX_REASON_UNITS)
    if isinstance(event, PromptSubmitted) and reply.deny:
        output |= {"decision": "block", "reason": reason}
    elif isinstance(event, ToolStarting) and reason:
        own = {"permissionDecision": "deny" if reply.deny else "ask", "permissionDecisionReason": reason}
    elif reply.context and not isinstance(event, Stopped):
        own = {"additionalContext": within(reply.context, MAX_CONTEXT_UNITS)}
    if own:
        output["hookSpecificOutput"] = {"hookEventName": event.name, **own}
    return json.dumps(output).encode() if output else b""
