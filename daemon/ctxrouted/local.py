"""One project in this process, with no daemon."""

import os
from typing import Literal, Self

from ctxroute.agents.claude.hooks import place_of
from ctxroute.api import Client, Result
from ctxroute.errors import CtxrouteError
from ctxrouted.dispatch import Dispatcher
from ctxrouted.engine import asked
from ctxrouted.engine.engine import Engine
from ctxrouted.engine.project import Project
from ctxrouted.engine.repo_map import repo_map
from ctxrouted.engine.status import wait_for_index
from ctxrouted.memory.activity import Kind
from ctxrouted.memory.store import Store

POLL_SECONDS = 5


class LocalProject(Client):
    """The client's methods on an engine of its own, which shares the parse cache but keeps nothing that it learns."""

    def __init__(self, path: str | os.PathLike[str] = ".") -> None:
        super().__init__(path)
        self._engine = Engine(Store(None))
        self._dispatcher = Dispatcher(self._engine)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.close()

    def route(self, prompt: str) -> str:
        return self._dispatcher.say(self._project().place, self._session, prompt)

    def search(self, query: str, limit: int = 10) -> list[Result]:
        return [Result(match.path, match.score, match.spans) for match in asked.search(self._project(), query, limit)]

    def repo_map(self, tokens: int = 1000, query: str = "") -> str:
        return repo_map(self._project().view(), tokens, query)

    def record(self, path: str | os.PathLike[str], kind: Literal["read", "edit", "search", "mention"] = "read") -> None:
        if kind not in tuple(Kind):
            raise CtxrouteError(f"kind must be one of {', '.join(Kind)}")
        self._project().record(self._session, os.fspath(path), Kind(kind))

    def attention(self) -> dict[str, float]:
        return self._project().attention(self._session)

    def _project(self) -> Project:
        project = Project(self._engine, self.root, place_of(self.root, os.environ))
        while not self._is_ready:
            progress = wait_for_index(project, POLL_SECONDS)["progress"]
            self._is_ready = progress is None or progress["stage"] == "downloading"
        return project
