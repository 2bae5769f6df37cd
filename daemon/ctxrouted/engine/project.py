"""One project as one agent may see it, for the length of one event or request."""

import os
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ctxroute.agents.events import Place
from ctxroute.errors import CtxrouteError
from ctxroute.privacy.visibility import Visibility
from ctxroute.repo.project import require_root
from ctxroute.text.query import parse_query
from ctxrouted.engine.engine import Engine
from ctxrouted.engine.routing import Request, Routed, route
from ctxrouted.engine.view import View
from ctxrouted.index.live import LiveIndex
from ctxrouted.memory.activity import Access, Kind, relative
from ctxrouted.memory.notes.notebook import Notebook
from ctxrouted.memory.project import ProjectMemory
from ctxrouted.memory.store import Store

# Long enough for a save to be indexed. After that the prompt goes on without the files that have changed.
CATCH_UP_SECONDS = 0.15


class NotReady(CtxrouteError):
    """The project has no index that may be used yet."""


@dataclass
class Project:
    engine: Engine
    root: Path
    place: Place

    @staticmethod
    def around(engine: Engine, place: Place) -> "Project":
        """The project that holds the place's folder. Raises `CtxrouteError` if there is none."""
        require_access(place.cwd)
        return Project(engine, require_root(place.cwd), place)

    @cached_property
    def visibility(self) -> Visibility:
        return Visibility(self.root, self.place)

    @cached_property
    def memory(self) -> ProjectMemory:
        return self.engine.memory.of(self.root)

    @property
    def store(self) -> Store:
        """The store, in which the rows under this root are now this project's own."""
        return self.memory.store

    @property
    def notebook(self) -> Notebook:
        """The notebook, likewise."""
        self.engine.memory.of(self.root)
        return self.engine.memory.notebook

    def load(self) -> LiveIndex:
        """Begin to index the project, or keep it loaded."""
        return self.engine.open(self.root, self.place)

    def view(self, seconds: float = CATCH_UP_SECONDS) -> View:
        """The index, after at most `seconds` for changes under way. Raises `NotReady` if there is none yet."""
        index = self.load()
        if snapshot := index.current(seconds):
            return View(snapshot, self.visibility, self.engine.ranker, is_current=index.is_current)
        raise NotReady(index.failure or "the index is being built")

    def wait_for_index(self, seconds: float, *, first_only: bool = False) -> bool:
        """Whether the index is complete within this time. With `first_only`, one that can answer is not waited for."""
        index = self.load()
        return index.wait_until_complete(0 if first_only and index.updated_at else seconds)

    def view_if_loaded(self) -> View | None:
        """The index as it stands, without loading it or keeping it loaded."""
        indexes = (index for index, _ in self.engine.loaded() if index.root == self.root and index.updated_at)
        return next((View(index.builder.snapshot, self.visibility, self.engine.ranker) for index in indexes), None)

    def uncommitted(self) -> tuple[str, ...] | None:
        """The changed and new paths, hidden ones too, if the index knows them for sure."""
        index = self.load()
        is_sure = index.is_complete and not index.watcher.problem and "status" not in index.missing
        return index.builder.snapshot.uncommitted if is_sure else None

    def route(self, request: Request) -> Routed:
        routed = route(self.view(), request, self.memory)
        if routed.packed.stale:
            self.load().touch(routed.packed.stale)
            routed = route(self.view(), request, self.memory)
        return routed

    def trial(self, prompt: str) -> Routed:
        """What a new conversation would get."""
        return self.route(Request(parse_query(prompt)))

    def record(self, session: str, path: str, kind: Kind) -> None:
        """Note that a conversation used a file."""
        if not (inside := relative(os.path.join(self.root, path), self.root)):
            raise CtxrouteError(f"{path} is not a file of {self.root}")
        turn = self.engine.sessions.of(session).turn
        self.memory.record(session, "", turn, [Access(inside, kind)], time.time())

    def attention(self, session: str) -> dict[str, float]:
        """The heat of each file in a conversation, the hottest first."""
        heat = self.memory.attention(session, time.time())
        return {path: value for path, value in heat.items() if not self.visibility.hides(path)}

    def topics(self) -> list[dict[str, Any]]:
        """The learned topics, the surest first. The words of one with a hidden file may tell of that file."""
        self.store.require_on_disk()
        now = time.time()
        with self.memory.lock:
            topics = sorted(self.memory.topics.alive(now), key=lambda topic: (-topic.confidence_at(now), -topic.at))
        return [
            {"words": [*t.words.values()], "files": [*t.files], "confidence": t.confidence_at(now), "last_used": t.at}
            for t in topics
            if not any(map(self.visibility.hides, t.files))
        ]


def require_access(folder: Path) -> None:
    """Raise `NotReady` for a folder that is closed to the daemon, since the hook may well be able to search it."""
    try:
        os.stat(folder)
    except PermissionError as error:
        raise NotReady(f"the daemon may not enter {folder}") from error
    except OSError:
        pass
