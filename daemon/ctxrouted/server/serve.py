"""Running the daemon in this process."""

import asyncio
import contextlib
import logging
import signal
import socket
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import uvicorn
import uvloop

from ctxroute import __version__, locations
from ctxroute.config.settings import load_settings
from ctxroute.control import launch
from ctxroute.errors import CtxrouteError
from ctxroute.storage import stamp
from ctxrouted.dispatch import Dispatcher
from ctxrouted.engine.engine import Engine
from ctxrouted.server.app import create_app
from ctxrouted.server.state import Daemon

TIDY_SECONDS = 5
STABLE_SECONDS = 60  # a daemon that lives this long, or quits in good order, resets the hooks' back-off

log = logging.getLogger(__name__)


def serve(engine: Engine, port: int = 0) -> None:
    """Returns when a signal or an upgrade ends it."""
    # Every numpy call hands the interpreter to the indexer, which by default keeps it for 5 ms.
    sys.setswitchinterval(0.0002)
    listener = _listen()
    try:
        uvloop.run(_serve(engine, listener, port or load_settings().port))
    finally:
        engine.close()
        log.info("stopped")


class _Server(uvicorn.Server):
    quitting: asyncio.Event

    async def main_loop(self) -> None:
        """Sleep until told to quit. The original wakes ten times a second."""
        await self.quitting.wait()

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The original raises the signal again afterwards, which would skip our own clearing up."""
        yield


async def _serve(engine: Engine, listener: socket.socket, port: int) -> None:
    path, quitting = Path(listener.getsockname()), asyncio.Event()

    def quit() -> None:
        if not quitting.is_set():
            launch.forget_attempts()
            path.unlink(missing_ok=True)
        quitting.set()

    daemon = Daemon(engine, Dispatcher(engine), quit)
    app = create_app(daemon)
    options = {"log_config": None, "access_log": False, "proxy_headers": False, "timeout_graceful_shutdown": 1}
    server = _Server(uvicorn.Config(app, lifespan="off", ws="none", **options))  # type: ignore[arg-type]
    server.quitting = quitting
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, quit)
    log.info("ctxrouted %s listens on %s", __version__, path)
    if port:
        try:
            await daemon.listen(port, app)
        except CtxrouteError as error:
            log.warning("%s", error)
    tidying = asyncio.create_task(_tidy(engine, path, quitting))
    await server.serve([listener])
    daemon.port.close()
    tidying.cancel()


async def _tidy(engine: Engine, path: Path, quitting: asyncio.Event) -> None:
    ours, stable_at = stamp(path), time.monotonic() + STABLE_SECONDS
    # Logging out can remove the socket's folder. Nobody could reach this daemon again, or stop it.
    while (now := stamp(path)) and ours and now[0] == ours[0]:
        if time.monotonic() > stable_at:
            launch.forget_attempts()
            stable_at = float("inf")
        try:
            await asyncio.to_thread(engine.tidy)
        except Exception:
            log.exception("tidying failed")
        await asyncio.sleep(TIDY_SECONDS)
    log.warning("the socket is gone")
    quitting.set()


def _listen() -> socket.socket:
    problem = ""
    for folder in launch.runtime_folders():
        path = folder / locations.SOCKET_NAME
        listener = socket.socket(socket.AF_UNIX)
        try:
            path.unlink(missing_ok=True)
            listener.bind(str(path))
            path.chmod(0o600)
        except OSError as error:
            listener.close()
            problem = f"{path}: {error.strerror}"
        else:
            return listener
    raise CtxrouteError(f"cannot make the socket: {problem}")
