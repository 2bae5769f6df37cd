"""The table `touches`: each use of a file by an agent."""

from pathlib import Path
from typing import Any

from ctxrouted.memory.activity import Kind
from ctxrouted.memory.heat import Touch
from ctxrouted.memory.store import Store

MAX_ROWS = 200_000
MAX_RECENT = 5000

Agent = tuple[Path, str, str]  # a project, a conversation, and a subagent's id or nothing

_COLUMNS = "at, turn, path, kind, first, last"
_OF_AGENT = "project = ? AND session = ? AND agent = ?"


def add(store: Store, agent: Agent, touch: Touch) -> None:
    values = (touch.at, touch.turn, touch.path, touch.kind, touch.first, touch.last)
    store.run(
        f"INSERT INTO touches (project, session, agent, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", *agent, *values
    )


def of_agent(store: Store, agent: Agent) -> list[Touch]:
    """The oldest first."""
    return [
        _touch(*row) for row in store.run(f"SELECT {_COLUMNS} FROM touches WHERE {_OF_AGENT} ORDER BY rowid", *agent)
    ]


def recent(store: Store, root: Path) -> list[tuple[str, Touch]]:
    """The project's latest, each after its conversation, the oldest first."""
    statement = f"SELECT session, {_COLUMNS} FROM touches WHERE project = ? ORDER BY at DESC LIMIT ?"
    return [(session, _touch(*row)) for session, *row in reversed(store.run(statement, root, MAX_RECENT))]


def has_opened(store: Store, agent: Agent, path: str) -> bool:
    """Whether the agent has read or written the file, at any time."""
    statement = f"SELECT 1 FROM touches WHERE {_OF_AGENT} AND path = ? AND kind IN (?, ?) LIMIT 1"
    return bool(store.run(statement, *agent, path, Kind.READ, Kind.EDIT))


def edited_in(store: Store, root: Path, session: str) -> list[str]:
    """The files that a conversation and its subagents changed, the latest first."""
    statement = (
        "SELECT path FROM touches WHERE project = ? AND session = ? AND kind = ? GROUP BY path ORDER BY max(at) DESC"
    )
    return [path for (path,) in store.run(statement, root, session, Kind.EDIT)]


def paths_since(store: Store, root: Path, session: str, since: float) -> list[str]:
    """The files of which a conversation or its subagents have seen anything."""
    statement = "SELECT DISTINCT path FROM touches WHERE project = ? AND session = ? AND kind != ? AND at >= ?"
    return [path for (path,) in store.run(statement, root, session, Kind.MENTION, since)]


def first_times(store: Store, kind: Kind, since: float) -> dict[tuple[str, str, str], float]:
    """When each file was first used in this way, by project, conversation and path."""
    statement = "SELECT project, session, path, min(at) FROM touches WHERE at > ? AND kind = ? GROUP BY 1, 2, 3"
    return {(project, session, path): at for project, session, path, at in store.run(statement, since, kind)}


def rename(store: Store, root: Path, old: str, new: str) -> None:
    store.run("UPDATE touches SET path = ? WHERE project = ? AND path = ?", new, root, old)


def drop_surplus(store: Store) -> None:
    store.run("DELETE FROM touches WHERE rowid <= (SELECT max(rowid) FROM touches) - ?", MAX_ROWS)


def _touch(at: float, turn: str, path: str, kind: str, *lines: Any) -> Touch:
    return Touch(at, turn, path, Kind(kind), *lines)
