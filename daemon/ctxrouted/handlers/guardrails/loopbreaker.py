"""Trying the same thing again and again."""

import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile

from ctxroute.agents.events import (
    Action,
    Event,
    PromptSubmitted,
    Reply,
    ToolCall,
    ToolFinished,
    ToolResult,
    ToolsFinished,
)
from ctxroute.plugin import Context, Plugin
from ctxroute.privacy.redact import redact
from ctxroute.text.programs import purpose_of
from ctxroute.text.query import parse_query
from ctxroute.text.shell import commands_in
from ctxroute.text.wrapper import printable
from ctxrouted.memory.topics import subject_words

MAX_ATTEMPTS = 20
REPEATS = 3
NEAR_LINES = 3
SAME_CALL = 0.6  # shares of words in common
SAME_ERROR = 0.85
MAX_TEXT_CHARS = 4000

_NOT_TRIED = ("<tool_use_error>Cancelled", "<tool_use_error>Sibling", "The user doesn't want")
_WORD = re.compile(r"\w+")
_ERROR_LINE = re.compile(r"^E\s|error|fail|panic|exception|expected|not found|denied", re.IGNORECASE)
_KIND = re.compile(r"\b(?:\w+(?:Error|Exception)|(?:test_|Test[A-Z_])\w+|(?:TS|E|CS)\d{4})\b")
_VARYING = re.compile(r"0x[0-9a-f]+|\d+(?:\.\d+)?\s?m?s\b|(?<=:)\d+|(?<=line )\d+|\d\d:\d\d\S*|/tmp/\S+")


@dataclass(frozen=True)
class Attempt:
    call: ToolCall
    words: frozenset[str]  # of the command, or of the text that an edit looks for
    error: frozenset[str] | None  # None if it succeeded
    lines: tuple[tuple[int, int], ...]
    only_looks: bool

    @property
    def is_edit(self) -> bool:
        return self.error is None and self.call.action in (Action.EDIT, Action.WRITE)

    @property
    def is_change(self) -> bool:
        """A command that works may have installed, moved or rewritten something, unless it plainly only looks."""
        return self.is_edit or (self.error is None and not self.only_looks)

    def is_like(self, other: "Attempt") -> bool:
        same_target = (self.call.tool, self.call.path) == (other.call.tool, other.call.path)
        # Failures that say nothing, as those of probes do, are alike only if the commands are.
        is_mute = self.error is not None and all(not line or line.startswith("Exit code") for line in self.error)
        return same_target and _overlap(self.words, other.words) >= (1 if is_mute else SAME_CALL)

    def fails_like(self, other: "Attempt") -> bool:
        return (
            self.error is not None
            and other.error is not None
            and self.is_like(other)
            and _overlap(self.error, other.error) >= SAME_ERROR
        )

    def fails_in_kind(self, other: "Attempt") -> bool:
        """Whether the same tests fail with the same kinds of error, whatever their messages say."""
        kinds = [{name for line in each.error or () for name in _KIND.findall(line)} for each in (self, other)]
        return self.fails_like(other) or (self.is_like(other) and bool(kinds[0]) and kinds[0] == kinds[1])

    def edits_near(self, other: "Attempt") -> bool:
        near = any(a - NEAR_LINES <= d and c - NEAR_LINES <= b for a, b in self.lines for c, d in other.lines)
        return self.call.path == other.call.path and near


class LoopBreaker(Plugin):
    """Tells the agent when it keeps repeating something that does not work."""

    def before_prompt(self, event: PromptSubmitted, context: Context) -> None:
        if context.state and subject_words(parse_query(event.prompt)):  # "try again" is no new subject
            context.state.clear()

    def after_tool(self, event: ToolFinished, context: Context) -> Reply | None:
        context.state.setdefault("reported", deque(maxlen=100)).append(event.call.id)
        return _attempted(event, event.call, event.result, context)

    def after_tools(self, event: ToolsFinished, context: Context) -> Reply | None:
        """A call that the host rejects or that is denied is reported only here."""
        unheard = [pair for pair in event.calls if pair[0].id not in context.state.get("reported", ())]
        replies = [_attempted(event, call, result, context) for call, result in unheard if result.failed]
        return next(filter(None, replies), None)


def _attempted(event: Event, call: ToolCall, result: ToolResult, context: Context) -> Reply | None:
    if not result.failed and call.action not in (Action.EDIT, Action.WRITE, Action.SHELL):
        return None
    if call.action in (Action.ASK, Action.PROPOSE) or result.output.startswith(_NOT_TRIED):
        return None
    attempts: deque[Attempt] = context.state.setdefault("attempts", deque(maxlen=MAX_ATTEMPTS))
    words = frozenset(_WORD.findall((call.replaces or call.text)[:MAX_TEXT_CHARS]))
    commands = commands_in(call.text, str(event.place.cwd)) if call.action == Action.SHELL else ()
    only_looks = all(purpose_of(command).only_looks for command in commands)
    latest = Attempt(call, words, _error_words(result.output) if result.failed else None, result.lines, only_looks)
    if latest.error is None:  # it works now
        for earlier in [each for each in attempts if each.error is not None and each.is_like(latest)]:
            attempts.remove(earlier)
    attempts.append(latest)
    finding = _going_in_circles(list(attempts)) if latest.is_edit else _repeated_failure(list(attempts))
    if not finding:
        return None
    advice = "Another try of the same kind is unlikely to help: this is a good moment to stop and reconsider the cause."
    return Reply(f"ctxroute: {finding} {advice}", about=finding)


def _repeated_failure(attempts: list[Attempt]) -> str | None:
    """Only on exactly the third failure in a row, so that it is said once."""
    latest = attempts[-1]
    changes = _changes_before_failures(attempts, latest.fails_like)
    unchanged = len(list(takewhile(lambda before: not before, reversed(changes[1:])))) + 1
    if len(changes) >= REPEATS and unchanged == REPEATS:
        return f"{_described(latest.call)} has failed {REPEATS} times in the same way, with nothing changed in between."
    changes = _changes_before_failures(attempts, latest.fails_in_kind)
    for edit in changes[-1] if changes else ():
        if _times_in_a_row(edit, changes) == REPEATS:
            place = f"{printable(str(edit.call.path))}:{edit.lines[0][0]}"
            return f"{REPEATS} edits at {place} were each followed by a like failure of {_described(latest.call)}."
    return None


def _changes_before_failures(attempts: list[Attempt], is_same: Callable[[Attempt], bool]) -> list[list[Attempt]]:
    """For each in the latest run of like failures, the changes since the try before it."""
    tries = [index for index, each in enumerate(attempts) if each.error is not None and each.is_like(attempts[-1])]
    same = list(takewhile(lambda index: is_same(attempts[index]), reversed(tries)))[::-1]
    starts = [max((index for index in tries if index < at), default=-1) + 1 for at in same]
    return [[each for each in attempts[start:at] if each.is_change] for start, at in zip(starts, same, strict=True)]


def _times_in_a_row(edit: Attempt, changes: list[list[Attempt]]) -> int:
    return len(list(takewhile(lambda before: any(map(edit.edits_near, before)), reversed(changes))))


def _going_in_circles(attempts: list[Attempt]) -> str | None:
    changes = [(each.call.path, each.call.replaces, each.call.text) for each in attempts if each.is_edit][-5:]
    last_four = changes[-4:]
    alternates = len(last_four) == 4 and last_four[:2] == last_four[2:] and last_four[0] != last_four[1]
    if alternates and not (len(changes) == 5 and changes[0] == changes[2]):
        return f"Four edits went back and forth between two versions of {printable(str(last_four[-1][0]))}."
    return None


def _error_words(output: str) -> frozenset[str]:
    """What tells one failure from another, less what varies from run to run."""
    if output.startswith("<tool_use_error>"):  # the rest repeats the call
        output = output.partition("\n")[0]
    lines = [line[:300] for line in output[-8 * MAX_TEXT_CHARS :].split("\n")]
    telling = [line for line in lines if _ERROR_LINE.search(line)] or lines[-5:]
    return frozenset(" ".join(_VARYING.sub("", line).split()) for line in telling)


def _overlap(first: frozenset[str], second: frozenset[str]) -> float:
    return len(first & second) / len(first | second) if first or second else 1


def _described(call: ToolCall) -> str:
    if call.action == Action.SHELL:
        return f"`{printable(redact(call.text[:MAX_TEXT_CHARS])[:100])}`"
    return f"{call.tool} on {printable(str(call.path))}" if call.path else call.tool
