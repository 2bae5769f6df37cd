"""The table `journal`: each routed prompt and what it was sent, for `history`, `report` and the dashboard."""

import json
import re
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from ctxroute.privacy.origins import known
from ctxroute.privacy.visibility import WITHHELD, Visibility
from ctxrouted.memory.store import Store
from ctxrouted.memory.turns import DAY

TEXT_RETENTION = 14 * DAY

_LINE_OF_CODE = re.compile(r"^\d+\t.*$", re.MULTILINE)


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
    origins: str = ""  # of the text, a line each

    @property
    def sent(self) -> dict[str, str]:
        """The tier of each file that was shown or named."""
        return {file["path"]: file["tier"] for file in self.files if file["tier"] != "cold"}

    def shown(self, visibility: Visibility, now: float) -> dict[str, Any]:
        """The turn as JSON, less what is hidden by now or too old to be kept."""
        turn = replace(self, files=[file for file in self.files if not visibility.hides(file["path"])])
        if now - self.at > TEXT_RETENTION:
            turn = replace(turn, prompt="", text="")
        origins = [*self.origins.split("\n"), *known(self.sent)]
        if turn.text and visibility.hides_text(_LINE_OF_CODE.sub("", turn.text), origins):
            turn = replace(turn, text=WITHHELD)
        turn = replace(turn, prompt=visibility.screened(turn.prompt))
        return {name: getattr(turn, name) for name in _COLUMNS if name != "origins"}


_COLUMNS = [field.name for field in fields(Turn)]


def add(store: Store, turn: Turn) -> None:
    values = [json.dumps(turn.files) if name == "files" else getattr(turn, name) for name in _COLUMNS]
    store.run(f"INSERT INTO journal ({', '.join(_COLUMNS)}) VALUES ({', '.join('?' * len(values))})", *values)


def latest(store: Store, root: Path | None, *, since: float = 0, limit: int = -1) -> list[Turn]:
    """The turns of one project or of all, the latest first."""
    wanted = "(?1 IS NULL OR project = ?1) AND at > ?2"
    rows = store.run(
        f"SELECT {', '.join(_COLUMNS)} FROM journal WHERE {wanted} ORDER BY rowid DESC LIMIT ?3", root, since, limit
    )
    return [Turn(*row, files=json.loads(files), origins=origins) for *row, files, origins in rows]  # type: ignore[misc]


def drop_old_text(store: Store, now: float) -> None:
    store.run(
        "UPDATE journal SET prompt = '', text = '', origins = '' WHERE at < ? AND prompt || text != ''",
        now - TEXT_RETENTION,
    )
