"""Running the plugins. One that raises or overruns is skipped, and after three faults left out."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module, invalidate_caches
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from ctxroute.agents.events import Event, Reply
from ctxroute.config import switches
from ctxroute.errors import CtxrouteError
from ctxroute.plugin import Callbacks, Context
from ctxroute.privacy.redact import redact
from ctxrouted.engine.context import EventContext
from ctxrouted.engine.projects import Projects
from ctxrouted.engine.routing import NotReady
from ctxrouted.engine.sessions import Session
from ctxrouted.handlers.guardrails.base import Inside

BUILT_IN = {
    "verifyfirst": "VerifyFirst",
    "loopbreaker": "LoopBreaker",
    "burnrate": "BurnRate",
    "guard": "Guard",
    "format": "Format",
    "errorhelp": "ErrorHelp",
    "docfresh": "DocFresh",
}
ENTRY_POINTS = "ctxroute.plugins"
DEADLINE_SECONDS = 0.15  # for all third-party plugins together, at each callback
MAX_FAULTS = 3
MAX_MESSAGE_CHARS = 300

log = logging.getLogger(__name__)


@dataclass
class Installed:
    name: str
    built_in: bool
    plugin: Callbacks[Any] | None = None  # None until it has loaded
    faults: list[str] = field(default_factory=list)
    calls: Counter[str] = field(default_factory=Counter)

    @property
    def summary(self) -> str:
        return ((self.plugin.__doc__ if self.plugin else None) or "").strip().partition("\n")[0]

    def why_off(self, root: Path | None) -> str | None:
        if len(self.faults) >= MAX_FAULTS:
            return f"disabled after faults, the last of them: {self.faults[-1]}"
        return None if switches.plugin_is_on(self.name, root) else "disabled"


class Host:
    def __init__(self, projects: Projects) -> None:
        self._store = projects.memory.store
        self.installed = {
            name: Installed(name, True, getattr(import_module(f"ctxrouted.handlers.guardrails.{name}"), kind)(projects))
            for name, kind in BUILT_IN.items()
        }
        self.discover()

    def discover(self) -> Future[Any]:
        """Load third-party plugins that are new, or failed to load. An import may take any time, so nobody waits."""
        return _in_thread(self._load_all)

    def find(self, name: str) -> Installed:
        if name not in self.installed:
            raise CtxrouteError(f"there is no plugin {name!r}; these are installed: {', '.join(self.installed)}")
        return self.installed[name]

    def call(
        self, callback: str, event: Event, session: Session, scene: EventContext | None, sent: tuple[str, ...] = ()
    ) -> Reply:
        """All the plugins' replies as one."""
        root, deadline = scene.root if scene else None, time.monotonic() + DEADLINE_SECONDS
        running: list[tuple[Installed, Callable[[], Reply | None]]] = []
        for entry in list(self.installed.values()):
            if getattr(type(entry.plugin), callback, None) in (None, getattr(Callbacks, callback)) or entry.why_off(
                root
            ):
                continue
            entry.calls[callback] += 1
            method, state = getattr(entry.plugin, callback), session.states.setdefault((entry.name, event.agent), {})
            if entry.built_in:
                running.append((entry, partial(method, event, Inside(root, state, sent, scene))))
            else:
                running.append(
                    (
                        entry,
                        partial(_result_by, _in_thread(partial(method, event, Context(root, state, sent))), deadline),
                    )
                )
        return Reply.joined([reply for entry, result in running if (reply := self._checked(entry, result, root))])

    def _checked(self, entry: Installed, result: Callable[[], Reply | None], root: Path | None) -> Reply | None:
        try:
            reply = result()
            if reply is not None and not (isinstance(reply, Reply) and reply.is_well_formed()):
                raise TypeError("a callback must return None, or a Reply that holds strings")
        except NotReady:
            return None
        except BaseException as error:  # even SystemExit, which a plugin's thread hands on
            self._fault(entry, error, root)
            return None
        for kind in ("deny", "ask", "notice", "context"):
            if reply and (message := getattr(reply, kind)):
                self._record(entry, root, kind, reply.about or message)
                break
        return reply

    def _load_all(self) -> None:
        invalidate_caches()
        for point in entry_points(group=ENTRY_POINTS):
            self._load(point)

    def _load(self, point: EntryPoint) -> None:
        entry = self.installed.setdefault(point.name, Installed(point.name, False))
        if entry.plugin is None:
            try:
                entry.plugin = point.load()()
            except BaseException as error:
                self._fault(entry, error, None)
                entry.faults = entry.faults[-1:] * MAX_FAULTS

    def _fault(self, entry: Installed, error: BaseException, root: Path | None) -> None:
        overran = isinstance(error, TimeoutError) and not error.args
        entry.faults.append(
            f"no answer within {DEADLINE_SECONDS} s" if overran else redact(repr(error))[:MAX_MESSAGE_CHARS]
        )
        log.warning("plugin %s: %s", entry.name, entry.faults[-1], exc_info=entry.built_in)
        self._record(entry, root, "fault", entry.faults[-1])

    def _record(self, entry: Installed, root: Path | None, kind: str, message: str) -> None:
        summary = redact(message[:5000]).partition("\n")[0][:MAX_MESSAGE_CHARS]
        self._store.run(
            "INSERT INTO plugin_events VALUES (?, ?, ?, ?, ?)", root or "", time.time(), entry.name, kind, summary
        )


def _result_by(future: Future[Reply | None], deadline: float) -> Reply | None:
    return future.result(max(deadline - time.monotonic(), 0))


def _in_thread(function: Callable[[], Any]) -> Future[Any]:
    """Not in a pool, whose threads a plugin that never returns would use up, and which waits for them at exit."""
    future: Future[Any] = Future()

    def run() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, name="plugin", daemon=True).start()
    return future
