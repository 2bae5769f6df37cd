"""The table `handoffs`: the resume prompt that waits for a project's next conversation."""

from pathlib import Path
from typing import NamedTuple

from ctxrouted.memory.store import Store

LAPSE_SECONDS = 12 * 3600


class Handoff(NamedTuple):
    at: float
    session: str
    process: str  # the id of the agent's process, which outlasts /clear
    note: str
    text: str
    origins: str  # of the text, a line each


_COLUMNS = ", ".join(Handoff._fields)


def save(store: Store, root: Path, handoff: Handoff) -> None:
    store.run(f"INSERT OR REPLACE INTO handoffs (project, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", root, *handoff)
    store.commit()


def waiting(store: Store, root: Path, now: float) -> Handoff | None:
    rows = store.run(f"SELECT {_COLUMNS} FROM handoffs WHERE project = ? AND at > ?", root, now - LAPSE_SECONDS)
    return Handoff(*rows[0]) if rows else None


def take(store: Store, root: Path, handoff: Handoff) -> bool:
    """Remove it. False if another conversation was quicker."""
    return store.changes("DELETE FROM handoffs WHERE project = ? AND at = ?", root, handoff.at)
