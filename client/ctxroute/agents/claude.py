"""Claude Code's hook JSON. Every field is treated as optional, and other programs' payloads are passed over."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ctxroute import locations
from ctxroute.agents.events import Event, Place, PromptSubmitted, Reply, SessionStarted

MAX_PAYLOAD_BYTES = 32_000_000
MAX_NOTICE_CHARS = 1000


def place_of(cwd: Path, environment: Mapping[str, str]) -> Place:
    start = environment.get("CLAUDE_PROJECT_DIR")
    config = environment.get("CLAUDE_CONFIG_DIR") or f"{locations.home()}/.claude"
    return Place(cwd, Path(start) if start else None, cwd / config)


def parse_event(payload: bytes, environment: Mapping[str, str]) -> Event | None:
    try:
        fields = json.loads(payload.decode(errors="replace")) if len(payload) <= MAX_PAYLOAD_BYTES else None
    except (ValueError, RecursionError):
        return None
    name = _text(fields, "hook_event_name")
    cwd = _text(fields, "cwd") or environment.get("CLAUDE_PROJECT_DIR", "")
    common = (name, _text(fields, "session_id"), place_of(Path(cwd), environment))
    if name == "SessionStart":
        return SessionStarted(*common)
    if name == "UserPromptSubmit":
        return PromptSubmitted(*common, _text(fields, "prompt"))
    return None


def format_reply(event: Event, reply: Reply) -> bytes:
    output: dict[str, Any] = {}
    if reply.context:
        output["hookSpecificOutput"] = {"hookEventName": event.name, "additionalContext": reply.context}
    if reply.notice:
        output["systemMessage"] = reply.notice[:MAX_NOTICE_CHARS]
    return json.dumps(output).encode() if output else b""


def _text(fields: object, key: str) -> str:
    value = fields.get(key) if isinstance(fields, dict) else None
    return value if isinstance(value, str) else ""
