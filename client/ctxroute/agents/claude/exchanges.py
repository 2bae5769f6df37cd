"""A whole transcript, split into exchanges: each prompt with the calls and the answer that followed it."""

import contextlib
import dataclasses
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from ctxroute.agents.claude.tools import parse_call
from ctxroute.agents.claude.transcript import call_behind, record_in
from ctxroute.agents.events import Action, ToolCall, ToolResult
from ctxroute.agents.fields import field, items, text

_HOST_TAGS = r"(?s)<(system[-_]instruction|system-reminder|ide_\w+)>.*?</\1>"
_INTERRUPTED = "[Request interrupted"
# Messages in the user's role that carry on the running turn.
_SAME_TURN = (
    r"<(task-notification|teammate-message|local-command|command-name|bash-)|Tool loaded\.|\[Request interrupted"
    r"|This session is being continued|Stop hook feedback|\[Image[^\]]*\]$|Another Claude session sent"
)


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
