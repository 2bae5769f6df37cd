"""The tokens that Claude Code's transcripts record: of each reply, and in the context now."""

import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from ctxroute.agents.claude.transcript import Tail, record_in
from ctxroute.agents.fields import field, number, text

TAIL_BYTES = (64_000, 1_000_000, 8_000_000)  # tried in turn, since single lines can be very long
# Cache reads repeat the whole context on each request, and would drown the rest.
SPENT = ("input_tokens", "cache_creation_input_tokens", "output_tokens")
IN_CONTEXT = (*SPENT, "cache_read_input_tokens")


class Spending(NamedTuple):
    reply: str  # its id; a reply has a line for each block, the early ones with partial counts
    at: float
    counts: tuple[int, ...]


def transcripts_in(config: Path) -> Iterator[str]:
    """The paths of all transcripts, with those of subagents."""
    for parent, _, names in os.walk(config / "projects"):
        yield from (f"{parent}/{name}" for name in names if name.endswith(".jsonl"))


def spending_in(line: bytes) -> Spending | None:
    """None unless the line is part of a reply."""
    record = record_in(line) if b'"usage"' in line else None
    reply, usage = text(record, "message", "id"), field(record, "message", "usage")
    if not reply or not isinstance(usage, dict):
        return None
    try:
        at = datetime.fromisoformat(text(record, "timestamp")).timestamp()
    except (ValueError, OverflowError):
        return None
    return Spending(reply, at, tuple(number(usage, kind) for kind in SPENT))


def tokens_in_context(transcript: Path) -> int:
    """By the main thread's last real reply, or a later compaction. 0 if there is neither."""
    for size in TAIL_BYTES:
        for line in reversed(Tail(transcript, size).new_lines()):
            if (b'"usage"' in line or b'"compact_boundary"' in line) and (tokens := _context_after(line)) is not None:
                return tokens
    return 0


def _context_after(line: bytes) -> int | None:
    record = record_in(line)
    if text(record, "subtype") == "compact_boundary":
        return number(record, "compactMetadata", "postTokens")
    is_real = text(record, "type") == "assistant" and text(record, "message", "model") != "<synthetic>"
    if not is_real or field(record, "isSidechain"):
        return None
    return sum(number(record, "message", "usage", kind) for kind in IN_CONTEXT) or None
