"""Claude Code's transcripts. They are written while we read, so a line may be incomplete or of an unknown kind."""

import contextlib
import json
import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from ctxroute.agents.claude.tools import parse_call, parse_result
from ctxroute.agents.events import Event, Place, PromptSubmitted, ToolCall, ToolFinished, ToolResult
from ctxroute.agents.fields import field, items, text
from ctxroute.repo.sources import read_regular
from ctxroute.text.programs import Purpose, purpose_of
from ctxroute.text.shell import commands_in

MAX_CATCH_UP_BYTES = 4_000_000
MAX_SEARCHED_BYTES = 50_000_000


class Tail:
    """Gives each complete line of a growing file once. After a long gap it skips to near the end."""

    def __init__(self, path: Path, max_bytes: int = MAX_CATCH_UP_BYTES) -> None:
        self.path = path
        self._max_bytes = max_bytes
        self._offset = 0

    def new_lines(self) -> list[bytes]:
        try:
            size = os.stat(self.path).st_size
            if size == self._offset or not os.path.isfile(self.path):
                return []
            start = max(self._offset if size > self._offset else 0, size - self._max_bytes)
            with open(self.path, "rb") as file:
                file.seek(start)
                *lines, rest = file.read(size - start).split(b"\n")
        except (OSError, ValueError):
            return []
        self._offset = size - len(rest)
        return lines


class _Node(msgspec.Struct, rename="camel"):
    uuid: str
    parent_uuid: str | None = None
    prompt_id: str | None = None
    type: str = ""
    is_sidechain: bool = False


_NODE = msgspec.json.Decoder(_Node)


class Branches:
    """A transcript is a tree. After a rewind, the next prompt hangs from an earlier record than the last."""

    def __init__(self, path: Path) -> None:
        self._tail = Tail(path)
        self._turn_of: dict[str, str] = {}  # by record
        self._live: list[str] = []

    def abandoned(self) -> list[str]:
        """The turns that were found to be rewound since the last call."""
        turns = []
        for line in self._tail.new_lines():
            with contextlib.suppress(ValueError, RecursionError):
                turns += self._add(_NODE.decode(line))
        return turns

    def _add(self, node: _Node) -> list[str]:
        if node.is_sidechain:
            return []
        current, dropped = self._live[-1] if self._live else "", []
        if node.type == "user" and node.prompt_id and node.prompt_id not in self._live:
            before = self._turn_of.get(node.parent_uuid, current) if node.parent_uuid else ""
            kept = self._live.index(before) + 1 if before in self._live else 0
            dropped, self._live = self._live[kept:], [*self._live[:kept], node.prompt_id]
            current = node.prompt_id
        self._turn_of[node.uuid] = current
        return dropped


def record_in(line: bytes) -> dict[str, Any] | None:
    """One line of a transcript, or None if it is cut short or no record."""
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def call_behind(transcript: Path, agent: str) -> str:
    """The id of the tool call that started a subagent. It is written only once the subagent is under way."""
    about = read_regular(f"{transcript.with_suffix('')}/subagents/agent-{agent}.meta.json")
    return text(record_in(about or b""), "toolUseId")


def shows_read(transcript: Path, agent: str, path: Path) -> bool:
    """Whether the transcript shows that this agent had the file before it. Only lines with its name are parsed."""
    own = Path(f"{transcript.with_suffix('')}/subagents/agent-{agent}.jsonl") if agent else transcript
    names = {json.dumps(path.name, ensure_ascii=escaped)[1:-1].encode(errors="replace") for escaped in (True, False)}
    lines = (line for line in Tail(own, MAX_SEARCHED_BYTES).new_lines() if any(name in line for name in names))
    return any(_tells_of_reading(record_in(line), path) for line in lines)


def _tells_of_reading(record: object, path: Path) -> bool:
    result = field(record, "toolUseResult")
    had = (text(result, "filePath"), text(result, "file", "filePath"), text(record, "attachment", "filename"))
    scripts = filter(None, (text(block, "input", "command") for block in items(record, "message", "content")))
    commands = (command for script in scripts for command in commands_in(script, "/"))
    viewed = (word for command in commands if purpose_of(command) == Purpose.VIEW for word in command.words[1:])
    return str(path) in had or any(os.path.basename(word) == path.name for word in viewed)


def past_events(path: Path, agent_config: Path) -> Iterator[tuple[float, Event]]:
    """A transcript's prompts and finished tool calls, as the hooks would have reported them, with their times."""
    calls: dict[str, ToolCall] = {}
    turn = ""
    for at, record in _messages(path):
        place, content = Place(Path(text(record, "cwd")), None, agent_config), field(record, "message", "content")
        blocks = items(record, "message", "content")
        prompt = content if isinstance(content, str) else "\n".join(text(block, "text") for block in blocks).strip()
        is_prompt = record["type"] == "user" and prompt and not (record.get("isMeta") or record.get("isCompactSummary"))
        turn = text(record, "promptId") or (text(record, "uuid") if is_prompt else turn)
        agent = text(record, "agentId") or (path.stem if record.get("isSidechain") else "")
        common: dict[str, Any] = {
            "name": "",
            "place": place,
            "session": text(record, "sessionId"),
            "agent": agent,
            "turn": turn,
        }
        if is_prompt and not agent:
            yield at, PromptSubmitted(**common, prompt=prompt)
        for block in blocks:
            if text(block, "type") == "tool_use":
                calls[text(block, "id")] = parse_call(
                    text(block, "id"), text(block, "name"), field(block, "input"), place.cwd
                )
            elif call := calls.pop(text(block, "tool_use_id"), None):
                failure = ToolResult(text(block, "content"), failed=True) if field(block, "is_error") else None
                yield at, ToolFinished(**common, call=call, result=failure or parse_result(record.get("toolUseResult")))


def _messages(path: Path) -> Iterator[tuple[float, dict[str, Any]]]:
    with open(path, "rb") as file:
        for line in file:
            record = record_in(line) if b'"message"' in line else None
            if record and record.get("type") in ("user", "assistant"):
                with contextlib.suppress(ValueError):
                    yield datetime.fromisoformat(text(record, "timestamp")).timestamp(), record
