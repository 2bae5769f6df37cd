"""The table `plugin_events`: what each plugin said or did."""

import time
from pathlib import Path
from typing import NamedTuple

from ctxrouted.memory.store import Store

_COLUMNS = "project, at, plugin, kind, message"


class PluginEvent(NamedTuple):
    project: str  # empty outside any
    at: float
    plugin: str
    kind: str
    message: str


def add(store: Store, root: Path | None, plugin: str, kind: str, message: str) -> None:
    store.run(
        f"INSERT INTO plugin_events ({_COLUMNS}) VALUES (?, ?, ?, ?, ?)", root or "", time.time(), plugin, kind, message
    )


def of_plugin(store: Store, plugin: str, limit: int) -> list[PluginEvent]:
    """The latest first, in all projects."""
    return _latest(store, "plugin = ?", plugin, limit)


def of_project(store: Store, root: Path, limit: int) -> list[PluginEvent]:
    """The latest first, with those outside any project."""
    return _latest(store, "project IN (?, '')", root, limit)


def counts(store: Store, root: Path | None = None, since: float = 0) -> dict[tuple[str, str], int]:
    """By plugin and kind, in one project or in all."""
    statement = (
        "SELECT plugin, kind, count(*) FROM plugin_events WHERE (?1 IS NULL OR project = ?1) AND at > ?2 GROUP BY 1, 2"
    )
    return {(plugin, kind): count for plugin, kind, count in store.run(statement, root, since)}


def _latest(store: Store, condition: str, value: object, limit: int) -> list[PluginEvent]:
    statement = f"SELECT {_COLUMNS} FROM plugin_events WHERE {condition} ORDER BY rowid DESC LIMIT ?"
    return [PluginEvent(*row) for row in store.run(statement, value, limit)]
