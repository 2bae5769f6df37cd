"""The table `seen`: what is in each agent's context window."""

from array import array
from collections.abc import Iterable
from pathlib import Path

from ctxrouted.memory.seen import Seen
from ctxrouted.memory.store import Store
from ctxrouted.memory.touches import Agent

_INSERT = "INSERT INTO seen (project, session, agent, at, turn, path, hashes) VALUES (?, ?, ?, ?, ?, ?, ?)"


def load(store: Store, agent: Agent) -> Seen:
    seen = Seen()
    for path, hashes in store.run(
        "SELECT path, hashes FROM seen WHERE project = ? AND session = ? AND agent = ?", *agent
    ):
        seen.add(path, array("I", hashes))
    return seen


def add(store: Store, agent: Agent, at: float, turn: str, path: str, hashes: Iterable[int]) -> None:
    store.run(_INSERT, *agent, at, turn, path, array("I", hashes).tobytes())


def drop(store: Store, session: str, agent: str, turn: str | None) -> None:
    """Forget one turn of the window, or all of it."""
    store.run("DELETE FROM seen WHERE session = ?1 AND agent = ?2 AND (?3 IS NULL OR turn = ?3)", session, agent, turn)


def mark_warned(store: Store, session: str, turn: str, at: float) -> bool:
    """Note that the person was warned of a full window. False if they have been, since it was last emptied."""
    if store.run("SELECT 1 FROM seen WHERE session = ? AND agent = '' AND project = ''", session):
        return False
    store.run(_INSERT, "", session, "", at, turn, "", b"")
    return True


def rename(store: Store, root: Path, old: str, new: str) -> None:
    store.run("UPDATE seen SET path = ? WHERE project = ? AND path = ?", new, root, old)
