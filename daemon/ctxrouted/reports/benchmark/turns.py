"""Turns of recorded conversations: a prompt, the tree that it was typed against, and what the agent then did."""

from pathlib import Path
from typing import Literal

import msgspec

from ctxroute.errors import CtxrouteError


class Step(msgspec.Struct, frozen=True, omit_defaults=True):
    """One thing that an agent did. It holds none of the repository's text."""

    do: Literal["search", "read", "edit", "delegate"]
    round: int  # the steps of one model request share it
    agent: str  # empty, or the id of the step that started this subagent

    # Of a search.
    pattern: str = ""
    glob: bool = False  # it was a call of the Glob tool
    found: dict[str, list[int]] = {}  # the files that it printed, with any line numbers

    # Of a read or an edit.
    path: str = ""
    lines: tuple[int, int] | None = None  # the first and last that were read, if known

    # Of a delegation.
    id: str = ""
    type: str = ""
    prompt: str = ""


class Turn(msgspec.Struct, frozen=True):
    """A prompt and the work that followed. The labels say what the agent did, not what was right."""

    id: str
    repo: str
    commit: str  # the best tree from before the turn
    session: str
    turn: int  # its number in the session; a gap is a turn that was dropped
    time: str  # ISO 8601
    prompt: str
    edited: list[str] = []
    read: list[str] = []
    gold: dict[str, list[int]] = {}  # the changed lines of each edited file; an insertion counts as the line before it
    new: list[str] = []  # files that it created
    exact: bool | None = None  # whether the edited files were as in the commit, if that was recorded
    steps: list[Step] = []
    answer: str = ""  # the agent's last message, or its beginning
    known: list[str] = []  # those of its files that earlier turns had opened
    interrupted: bool = False
    planning: bool = False  # the agent put a plan forward
    image: bool = False  # the prompt came with one


def read_turns(path: Path) -> list[Turn]:
    """Read a file that holds one turn a line, as JSON."""
    turns = []
    for number, line in enumerate(path.read_bytes().split(b"\n"), 1):
        if not line.strip():
            continue
        try:
            turns.append(msgspec.json.decode(line, type=Turn))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise CtxrouteError(f"{path}, line {number}: {error}; expected one turn a line, as JSON") from error
    return turns
