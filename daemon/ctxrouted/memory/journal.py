"""A record of each routed prompt and of the work that followed, for `history`, `report` and the dashboard."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ctxroute.agents.events import Action, Event, ToolFinished
from ctxroute.privacy.brief import brief
from ctxrouted.engine.explain import explained_files
from ctxrouted.engine.routing import Routed
from ctxrouted.memory.store import Store

PROMPT_CHARS = 300
MAX_FILES = 8

_SEARCHING = re.compile(r"(?:^|[;&|(]\s*)(?:git )?(?:grep|egrep|rg|ag|find|fd|ls)\b")


@dataclass(frozen=True)
class Turn:
    project: str
    at: float
    session: str
    turn: str
    prompt: str  # redacted and shortened
    text: str  # exactly what was sent
    tokens: int
    milliseconds: float
    needs_code: float
    files: list[dict[str, Any]]  # path, score, tier and reasons, best first


def record_turn(store: Store, event: Event, prompt: str, routed: Routed, at: float, seconds: float) -> None:
    files = json.dumps([asdict(file) for file in explained_files(routed, MAX_FILES)])
    store.run(
        "INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        *(routed.snapshot.root, at, event.session, event.turn, brief(prompt, PROMPT_CHARS), routed.packed.text),
        *(routed.packed.tokens, round(1000 * seconds, 1), round(routed.ranking.needs_code, 3), files),
    )


def turns(store: Store, root: Path | None, *, since: float = 0, limit: int = -1) -> list[Turn]:
    """The latest first, of one project or of all."""
    statement = "SELECT * FROM journal WHERE (?1 IS NULL OR project = ?1) AND at > ?2 ORDER BY rowid DESC LIMIT ?3"
    return [Turn(*row, files=json.loads(files)) for *row, files in store.run(statement, root, since, limit)]  # type: ignore[misc]


def begin_effort(store: Store, root: Path, event: Event, held_out: bool, at: float) -> None:
    store.run(
        "INSERT OR IGNORE INTO efforts VALUES (?, ?, ?, ?, ?, 0, 0, 0, 0)",
        root,
        at,
        event.session,
        event.turn,
        held_out,
    )


def count_call(store: Store, event: ToolFinished) -> None:
    call = event.call
    searches = call.action == Action.SEARCH or (
        call.action == Action.SHELL and bool(_SEARCHING.search(call.text[:2000]))
    )
    edits = call.action in (Action.EDIT, Action.WRITE) and not event.result.failed
    changes = "calls = calls + 1, searches = searches + (? AND NOT edited), edited = edited OR ?"
    store.run(
        f"UPDATE efforts SET {changes} WHERE session = ? AND turn = ?", searches, edits, event.session, event.turn
    )


def note_context(store: Store, event: Event, tokens: int) -> None:
    store.run("UPDATE efforts SET context = ? WHERE session = ? AND turn = ?", tokens, event.session, event.turn)
