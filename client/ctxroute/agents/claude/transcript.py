"""Claude Code's transcripts. They are written while we read, so a line may be incomplete or of an unknown kind."""

import contextlib
import dataclasses
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from ctxroute.agents.claude.tools import parse_call, parse_result
from ctxroute.agents.events import Action, Event, Place, PromptSubmitted, ToolCall, ToolFinished, ToolResult
from ctxroute.agents.fields import field, items, text
from ctxroute.repo.sources import read_regular
from ctxroute.text.programs import Purpose, purpose_of
from ctxroute.text.shell import commands_in

MAX_CATCH_UP_BYTES = 4_000_000
MAX_SEARCHED_BYTES = 50_000_000

_HOST_TAGS = r"(?s)<(system[-_]instruction|system-reminder|ide_\w+)>.*?</\1>"
_INTERRUPTED = "[Request interrupted"
# Messages in the user's role that carry on the running turn.
_SAME_TURN = (
    r"<(task-notification|teammate-message|local-command|command-name|bash-)|Tool loaded\.|\[Request interrupted"
    r"|This session is being continued|Stop hook feedback|\[Image[^\]]*\]$|Another Claude session sent"
)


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


@dataclasses.dataclass(frozen=True)
class Replacement:
    """One change that an edit makes."""

    old: str | None  # None for the whole file
    new: str
    everywhere: bool


@dataclasses.dataclass
class RecordedCall:
    call: ToolCall
    cwd: str
    agent: str  # empty, or the id of the call that started this subagent
    request: str  # the calls of one model request share it
    replacements: tuple[Replacement, ...]
    result: ToolResult = dataclasses.field(default_factory=ToolResult)  # its output is the text that the model got


@dataclasses.dataclass
class Exchange:
    """A prompt, and all that followed until the next one."""

    id: str
    prompt: str  # without the host's and the editor's tags
    time: datetime
    cwd: str
    branch: str
    is_scripted: bool  # the host says that no person typed it
    has_image: bool
    calls: list[RecordedCall] = dataclasses.field(default_factory=list)
    answer: str = ""  # the agent's last message
    is_answered: bool = False
    is_interrupted: bool = False

    @property
    def has_plan(self) -> bool:
        return any(each.call.tool == "ExitPlanMode" for each in self.calls)


def transcripts_in(agent_config: Path) -> Iterator[tuple[Path, Path]]:
    """Yield each conversation's transcript, with the folder that it began in."""
    for path in sorted(agent_config.glob("projects/*/*.jsonl")):
        folders = (text(record, "cwd") for record in _records_at(path))
        folder = next(filter(None, folders), "")
        if folder and "\0" not in folder and not path.name.startswith("agent-"):
            yield path, Path(folder)


def read_exchanges(transcript: Path) -> list[Exchange]:
    """Split a conversation at each prompt, with the calls from its subagents' own files."""
    records = list(_records_at(transcript))
    started_by = {text(record, "toolUseResult", "agentId"): _answered_call(record) for record in records}
    subagents = {}
    for path in transcript.with_suffix("").glob("subagents/agent-*.jsonl"):
        agent = path.stem.removeprefix("agent-")
        if call := call_behind(transcript, agent) or started_by.get(agent):
            subagents[call] = _records_at(path)
    return _Splitter(subagents).split(records)


def exchanges_in(transcript: bytes) -> list[Exchange]:
    """Split the text of a transcript at each prompt. Subagents' calls count where it recorded them."""
    return _Splitter({}).split(_records_in(transcript.split(b"\n")))


class _Splitter:
    """Gathers a transcript's records into exchanges."""

    def __init__(self, subagents: Mapping[str, Iterable[object]]) -> None:
        self._subagents = dict(subagents)  # the records of each, by the call that started it
        self._exchanges: list[Exchange] = []
        self._calls: dict[str, RecordedCall] = {}

    def split(self, records: Iterable[object]) -> list[Exchange]:
        for record in records:
            if begun := _exchange_begun_by(record):
                self._exchanges.append(begun)
            if not self._exchanges:
                continue
            cwd = text(record, "cwd")
            if text(record, "data", "type") == "agent_progress":
                self._add(field(record, "data", "message"), cwd, text(record, "parentToolUseID") or "unknown")
            elif field(record, "isSidechain"):
                self._add(record, cwd, "unknown")
            else:
                self._add(record, cwd, "")
        return self._exchanges

    def _add(self, record: object, cwd: str, agent: str) -> None:
        exchange = self._exchanges[-1]
        is_answer = text(record, "type") == "assistant" and not agent
        exchange.is_answered |= is_answer
        for block in _blocks(record):
            if text(block, "type") == "tool_use":
                self._add_call(block, text(record, "message", "id"), cwd, agent)
            elif recorded := self._calls.get(text(block, "tool_use_id")):
                recorded.result = _result_in(record, block)
            elif text(block, "text").startswith(_INTERRUPTED):
                exchange.is_interrupted = True
            elif is_answer:
                exchange.answer = text(block, "text") or exchange.answer

    def _add_call(self, block: object, request: str, cwd: str, agent: str) -> None:
        given = field(block, "input")
        call = parse_call(text(block, "id"), text(block, "name"), given, Path(cwd))
        # A call may be recorded twice. In a published transcript, different calls may have lost their ids.
        if call.id in self._calls and "REDACTED" not in call.id:
            return
        replacements = _replacements(call, given)
        self._calls[call.id] = RecordedCall(call, cwd, agent, request or call.id, replacements)
        self._exchanges[-1].calls.append(self._calls[call.id])
        for record in self._subagents.pop(call.id, ()):
            self._add(record, text(record, "cwd") or cwd, call.id)


def _exchange_begun_by(record: object) -> Exchange | None:
    prompt = _typed(record)
    if not prompt:
        return None
    try:
        time = datetime.fromisoformat(text(record, "timestamp"))
    except ValueError:
        return None
    return Exchange(
        id=text(record, "uuid"),
        prompt=prompt,
        time=time,
        cwd=text(record, "cwd"),
        branch=text(record, "gitBranch"),
        is_scripted=text(record, "entrypoint") == "sdk-cli" or text(record, "promptSource") == "system",
        has_image="[Image" in prompt or any(text(block, "type") == "image" for block in _blocks(record)),
    )


def _typed(record: object) -> str:
    """The prompt in a record that starts a turn, else the empty string."""
    if text(record, "type") != "user" or any(field(record, key) for key in ("isMeta", "isSidechain", "toolUseResult")):
        return ""
    parts = [text(block, "text") for block in _blocks(record) if text(block, "type") == "text"]
    prompt = re.sub(_HOST_TAGS, "", "\n".join(parts)).strip()
    if prompt.startswith("<command-message>"):
        return " ".join(re.findall(r"(?s)<command-(?:name|args)>(.*?)</command-", prompt)).strip()
    return "" if re.match(_SAME_TURN, prompt) else prompt


def _replacements(call: ToolCall, given: object) -> tuple[Replacement, ...]:
    if call.action == Action.WRITE:
        return (Replacement(None, call.text, everywhere=False),)
    edits = items(given, "edits") or [given]
    return tuple(
        Replacement(text(edit, "old_string"), text(edit, "new_string"), bool(field(edit, "replace_all")))
        for edit in edits
        if isinstance(field(edit, "old_string"), str)
    )


def _result_in(record: object, block: object) -> ToolResult:
    output = text(block, "content") or "\n".join(text(part, "text") for part in items(block, "content"))
    before = text(record, "toolUseResult", "originalFile") or None
    return ToolResult(output, failed=bool(field(block, "is_error")), before=before)


def _answered_call(record: object) -> str:
    """The id of the call whose result the record holds, if any."""
    ids = (text(block, "tool_use_id") for block in _blocks(record))
    return next(filter(None, ids), "")


def _blocks(record: object) -> list[Any]:
    if content := text(record, "message", "content"):
        return [{"type": "text", "text": content}]
    return items(record, "message", "content")


def _records_at(path: Path) -> Iterator[dict[str, Any]]:
    if os.path.isfile(path):
        with contextlib.suppress(OSError), open(path, "rb") as file:
            yield from _records_in(file)


def _records_in(lines: Iterable[bytes]) -> Iterator[dict[str, Any]]:
    return (record for record in map(record_in, lines) if record and "uuid" in record)
