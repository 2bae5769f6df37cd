"""Running the plugins. One that raises or overruns is skipped; one that keeps doing so rests, in that project."""

import contextlib
import logging
import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from importlib import invalidate_caches
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from ctxroute import deadline
from ctxroute.agents.events import Event, Reply
from ctxroute.config import switches
from ctxroute.errors import CtxrouteError
from ctxroute.plugin import Callbacks, Context
from ctxroute.privacy.redact import redact
from ctxrouted.engine.context import EventContext
from ctxrouted.engine.project import NotReady
from ctxrouted.engine.sessions import Session
from ctxrouted.handlers.base import Handler
from ctxrouted.handlers.guardrails.burnrate import BurnRate
from ctxrouted.handlers.guardrails.docfresh import DocFresh
from ctxrouted.handlers.guardrails.errorhelp import ErrorHelp
from ctxrouted.handlers.guardrails.format import Format
from ctxrouted.handlers.guardrails.guard import Guard
from ctxrouted.handlers.guardrails.loopbreaker import LoopBreaker
from ctxrouted.handlers.guardrails.verifyfirst import VerifyFirst
from ctxrouted.memory import plugin_events
from ctxrouted.memory.store import Store

BUILT_IN = (VerifyFirst, LoopBreaker, BurnRate, Guard, Format, ErrorHelp, DocFresh)
ENTRY_POINTS = "ctxroute.plugins"
DEADLINE_SECONDS = 0.15  # for all third-party plugins together, at each callback
MAX_FAULTS = 3
REST_SECONDS = 600  # faults count for this long
MAX_MESSAGE_CHARS = 300

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Fault:
    root: Path | None
    at: float  # by `time.monotonic()`
    message: str


@dataclass
class Installed:
    name: str
    built_in: bool
    plugin: Callbacks[Any] | None = None  # None until it has loaded
    faults: deque[Fault] = field(default_factory=lambda: deque(maxlen=100))
    calls: Counter[str] = field(default_factory=Counter)

    @property
    def summary(self) -> str:
        return ((self.plugin.__doc__ if self.plugin else None) or "").strip().partition("\n")[0]

    @property
    def messages(self) -> list[str]:
        return [fault.message for fault in list(self.faults)]

    def has(self, callback: str) -> bool:
        return getattr(type(self.plugin), callback, None) not in (None, getattr(Handler, callback))

    def why_off(self, root: Path | None) -> str | None:
        if self.plugin is None and self.faults:
            return f"disabled, because it did not load: {self.faults[-1].message}"
        since = time.monotonic() - REST_SECONDS
        recent = [fault for fault in list(self.faults) if fault.root == root and fault.at > since]
        # A fault of our own plugins is about one event, and the next may be the one that the guard has to stop.
        if len(recent) >= MAX_FAULTS and not self.built_in:
            return f"disabled for a few minutes after faults, the last of them: {recent[-1].message}"
        return None if switches.plugin_is_on(self.name, root) else "disabled"


class Host:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.installed = {kind.__name__.lower(): Installed(kind.__name__.lower(), True, kind()) for kind in BUILT_IN}
        self.discover()

    def discover(self) -> Future[Any]:
        """Load third-party plugins that are new, or failed to load. An import may take any time, so nobody waits."""
        return _in_thread(self._load_all)

    def find(self, name: str) -> Installed:
        if name not in self.installed:
            raise CtxrouteError(f"there is no plugin {name!r}; these are installed: {', '.join(self.installed)}")
        return self.installed[name]

    def burn_rate(self, root: Path | None) -> BurnRate | None:
        """That plugin, if it is on."""
        entry = self.find("burnrate")
        return entry.plugin if isinstance(entry.plugin, BurnRate) and not entry.why_off(root) else None

    def call(self, callback: str, event: Event, session: Session, context: EventContext | None) -> Reply:
        """All the plugins' replies as one. Those of others run side by side, while ours run in turn."""
        root = context.project.root if context else None
        until = time.monotonic() + DEADLINE_SECONDS
        results: list[tuple[Installed, Callable[[], Reply | None]]] = []
        for entry in list(self.installed.values()):
            is_handler = isinstance(entry.plugin, Handler)
            needs_project = isinstance(entry.plugin, Handler) and entry.plugin.needs_project
            if not entry.has(callback) or (needs_project and not context) or entry.why_off(root):
                continue
            entry.calls[callback] += 1
            public = Context(root, session.state(entry.name, event.agent), context.routed_paths if context else ())
            run = partial(getattr(entry.plugin, callback), event, context if is_handler else public)
            results.append((entry, run if entry.built_in else partial(_result_by, _in_thread(run), until)))
        return Reply.joined([reply for entry, result in results if (reply := self._checked(entry, result, root))])

    def _checked(self, entry: Installed, result: Callable[[], Reply | None], root: Path | None) -> Reply | None:
        try:
            reply = result()
            if reply is not None and not (isinstance(reply, Reply) and reply.is_well_formed()):
                raise TypeError("a callback must return None, or a Reply that holds strings")
        except NotReady:
            return None
        except BaseException as error:  # even SystemExit, which a plugin's thread hands on
            is_waiting_for_others = isinstance(error, TimeoutError) and (entry.built_in or not deadline.within(1))
            if not is_waiting_for_others:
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
            entry.faults.clear()
            try:
                entry.plugin = point.load()()
            except BaseException as error:
                self._fault(entry, error, None)

    def _fault(self, entry: Installed, error: BaseException, root: Path | None) -> None:
        overran = isinstance(error, TimeoutError) and not error.args
        message = f"no answer within {DEADLINE_SECONDS} s" if overran else redact(repr(error))[:MAX_MESSAGE_CHARS]
        entry.faults.append(Fault(root, time.monotonic(), message))
        log.warning("plugin %s: %s", entry.name, message, exc_info=entry.built_in)
        self._record(entry, root, "fault", message)

    def _record(self, entry: Installed, root: Path | None, kind: str, message: str) -> None:
        summary = redact(message[:5000]).partition("\n")[0][:MAX_MESSAGE_CHARS]
        with contextlib.suppress(TimeoutError):  # the reply matters more than its record
            plugin_events.add(self._store, root, entry.name, kind, summary)


def _result_by(future: Future[Reply | None], until: float) -> Reply | None:
    return future.result(deadline.within(until - time.monotonic()))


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
