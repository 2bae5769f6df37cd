"""The table `efforts`: how much work each prompt took."""

from pathlib import Path
from typing import NamedTuple

from ctxroute.agents.events import Action, Event, ToolFinished
from ctxroute.text.programs import Purpose, purpose_of
from ctxroute.text.shell import commands_in
from ctxrouted.memory.store import Store


class Effort(NamedTuple):
    session: str
    held_out: bool
    calls: int
    searches: int  # before the first edit
    edited: bool
    context: int  # in tokens, as the turn ended


def begin(store: Store, root: Path, event: Event, held_out: bool, at: float) -> None:
    store.run(
        "INSERT OR IGNORE INTO efforts VALUES (?, ?, ?, ?, ?, 0, 0, 0, 0)",
        root,
        at,
        event.session,
        event.turn,
        held_out,
    )


def count_call(store: Store, event: ToolFinished) -> None:
    edits = event.call.action in (Action.EDIT, Action.WRITE) and not event.result.failed
    changes = "calls = calls + 1, searches = searches + (? AND NOT edited), edited = edited OR ?"
    store.run(
        f"UPDATE efforts SET {changes} WHERE session = ? AND turn = ?",
        _is_search(event),
        edits,
        event.session,
        event.turn,
    )


def note_context(store: Store, event: Event, tokens: int) -> None:
    store.run("UPDATE efforts SET context = ? WHERE session = ? AND turn = ?", tokens, event.session, event.turn)


def since(store: Store, root: Path | None, time: float) -> list[Effort]:
    """Those of one project, or of all."""
    statement = f"SELECT {', '.join(Effort._fields)} FROM efforts WHERE (?1 IS NULL OR project = ?1) AND at > ?2"
    return [Effort(*row) for row in store.run(statement, root, time)]


def _is_search(event: ToolFinished) -> bool:
    if event.call.action != Action.SHELL:
        return event.call.action == Action.SEARCH
    commands = commands_in(event.call.text, str(event.place.cwd))
    return any(purpose_of(command) in (Purpose.SEARCH, Purpose.LIST) for command in commands)
