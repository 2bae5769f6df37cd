"""The shipped engine on a scratch checkout, with a store, a cache and settings of its own."""

import json
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from ctxroute import locations
from ctxroute.agents.claude.hooks import format_reply, parse_event, place_of
from ctxroute.agents.events import Event, Reply
from ctxroute.agents.fields import text
from ctxroute.config import switches
from ctxroute.config.settings import load_settings
from ctxroute.install.hooks import EVENTS
from ctxroute.repo.ignore_files import OWN_FILE
from ctxroute.repo.sources import read_text
from ctxroute.storage import private_folder
from ctxrouted.engine.engine import Engine
from ctxrouted.engine.project import NotReady, Project
from ctxrouted.engine.status import wait_for_index
from ctxrouted.rank.forecast import Models
from ctxrouted.reports.benchmark.replay import Checkout, hide_recordings
from ctxrouted.reports.benchmark.repository import Repository, Tree

POLL_SECONDS = 5

_PARTS = {event.name: event.parts for event in EVENTS}

Respond = Callable[[Event], Reply]
Connect = Callable[[Engine], Respond]  # the dispatcher belongs to a higher layer, so the caller brings it


class Stage:
    """Stands in for Claude Code and its hooks, in a checkout that shows nothing after its commit."""

    def __init__(self, repository: Path, scratch: Path, engine: Engine, respond: Respond) -> None:
        self.engine = engine
        self.tree: Tree = {}
        self._repository = Repository(repository)
        self._respond = respond
        self._checkout = Checkout(repository, private_folder(f"{scratch}/tree"))
        self.root = self._checkout.root
        self._environment = {"CLAUDE_PROJECT_DIR": str(self.root), "CLAUDE_CONFIG_DIR": f"{scratch}/claude"}
        hide_recordings(self.root, read_text(f"{repository}/{OWN_FILE}") or "")

    def go_to(self, commit: str) -> None:
        """Check a commit out, and wait until it is indexed."""
        if self._checkout.go_to(commit):
            self.tree = self._repository.tree(commit)
            self._index()

    def send(self, payload: dict[str, Any]) -> str:
        """Return all the context that a hook's payload would bring the agent."""
        event = parse_event(json.dumps({"cwd": str(self.root), **payload}).encode(), self._environment)
        if event is None:
            return ""
        event = replace(event, parts=_PARTS.get(event.name, 1))
        outputs = (json.loads(format_reply(event, reply) or "{}") for reply in self._reply(event).split(event.parts))
        return "\n".join(filter(None, (text(output, "hookSpecificOutput", "additionalContext") for output in outputs)))

    def lines(self, path: str) -> list[str]:
        """Return the lines of a file in the checkout. A link that leads out of it is not followed."""
        file = Path(os.path.realpath(self.root / path))
        if not (file.is_relative_to(self.root) and os.path.isfile(file)):
            return [""]
        return file.read_text(encoding="utf-8", errors="replace").removesuffix("\n").split("\n")

    def _reply(self, event: Event) -> Reply:
        try:
            return self._respond(event)
        except NotReady:  # the watcher has told of the checkout late
            self._index()
            return self._respond(event)

    def _index(self) -> None:
        project = Project(self.engine, self.root, place_of(self.root, self._environment))
        project.load().rescan()
        while wait_for_index(project, POLL_SECONDS)["progress"]:
            pass


@contextmanager
def open_stage(repository: Path, connect: Connect, models: Models | None = None) -> Iterator[Stage]:
    """Set up a stage for a repository, and remove all of it afterwards. A process can have one at a time."""
    with (
        tempfile.TemporaryDirectory(prefix="ctxroute-") as scratch,
        _scratch_home(Path(scratch, "home")),
        closing(Engine(ranker=models)) as engine,
    ):
        for plugin in entry_points(group="ctxroute.plugins"):  # they might act on the events as if these were real
            switches.switch_plugin(plugin.name, False, None)
        yield Stage(repository, Path(scratch), engine, connect(engine))


@contextmanager
def _scratch_home(home: Path) -> Iterator[None]:
    """Move ctxroute's folders for a while. Of the user's own, only the embedding model is shared."""
    model = load_settings().model
    models = Path(locations.cache_folder(), "models")
    if model != "none":
        private_folder(locations.cache_folder())
        private_folder(str(models))
    (private_folder(f"{home}/cache") / "models").symlink_to(models)
    changes = {"CTXROUTE_HOME": str(home), "CTXROUTE_MODEL": model}
    before = {name: os.environ[name] for name in changes if name in os.environ}
    os.environ.update(changes)
    try:
        yield
    finally:
        for name in changes:
            del os.environ[name]
        os.environ.update(before)
