"""ctxroute from Python."""

import os
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ctxroute.control import daemon
from ctxroute.errors import CtxrouteError
from ctxroute.repo.project import require_root

__all__ = ["Client", "CtxrouteError", "Result"]

HOT = 0.7
WARM = 0.3
SECONDS = 60


@dataclass(frozen=True)
class Result:
    path: str
    score: float
    spans: tuple[tuple[int, int], ...]  # first and last lines, best first


class Client:
    """One conversation with the project around `path`. Its first call starts the daemon and waits for the index."""

    def __init__(self, path: str | os.PathLike[str] = ".") -> None:
        self.root = require_root(Path(path))
        self._session = uuid.uuid4().hex
        self._is_ready = False

    def route(self, prompt: str) -> str:
        """The context for this prompt, less what this conversation has had already."""
        return str(self._call("/conversation/prompt", session=self._session, prompt=prompt)["context"])

    def search(self, query: str, limit: int = 10) -> list[Result]:
        results = self._call("/search", prompt=query, limit=limit)["results"]
        return [
            Result(r["path"], r["score"], tuple((span["start"], span["end"]) for span in r["spans"])) for r in results
        ]

    def repo_map(self, tokens: int = 1000, query: str = "") -> str:
        return str(self._call("/map", tokens=tokens, query=query)["map"])

    def record(self, path: str | os.PathLike[str], kind: Literal["read", "edit", "search", "mention"] = "read") -> None:
        """Say that a file was used. A relative path counts from the project's root."""
        self._call("/conversation/access", session=self._session, path=os.fspath(path), kind=kind)

    def attention(self) -> dict[str, float]:
        """The heat of each file in this conversation, from 0 to 1, the hottest first."""
        return dict(self._call("/conversation/attention", session=self._session))

    def get_tier(self, path: str | os.PathLike[str]) -> Literal["hot", "warm", "cold"]:
        """By the file's heat."""
        heat = self.attention().get(os.path.relpath(self.root / path, self.root), 0)
        return "hot" if heat > HOT else "warm" if heat >= WARM else "cold"

    def _call(self, target: str, **fields: Any) -> Any:
        self._connect()
        where = daemon.request(self.root)
        while not self._is_ready:
            progress = self._send("/index", where | {"seconds": 5})["progress"]
            self._is_ready = progress is None or progress["stage"] == "downloading"
        return self._send(target, where | fields)

    def _connect(self) -> None:
        if not daemon.is_answering():
            self._is_ready = False
            daemon.require()

    def _send(self, target: str, body: dict[str, Any]) -> Any:
        return daemon.call(target, body, SECONDS)
