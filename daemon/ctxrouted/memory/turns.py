"""The table `turns`: each prompt that was learned from. Its text is not kept here."""

from pathlib import Path

from ctxrouted.memory.store import Store

DAY = 86400
WITNESS_DAYS = 3


def add(store: Store, root: Path, session: str, turn: str, at: float) -> bool:
    """False if the turn is known already."""
    return store.changes(
        "INSERT OR IGNORE INTO turns (project, at, id, session) VALUES (?, ?, ?, ?)", root, at, turn, session
    )


def confirmed_time(store: Store, now: float) -> float:
    """A time that has surely come: the start of the third latest day with a prompt, or 0.

    A clock that is wrong for a while adds a day or two of its own, and so cannot move this far.
    """
    days = store.run(
        "SELECT DISTINCT CAST(at / ? AS INTEGER) FROM turns WHERE at <= ? ORDER BY 1 DESC LIMIT ?",
        DAY,
        now,
        WITNESS_DAYS,
    )
    return float(days[-1][0] * DAY) if len(days) == WITNESS_DAYS else 0
