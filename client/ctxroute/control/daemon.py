"""Talking to the daemon from a command: JSON calls, and a start and a stop that wait until they are done."""

import contextlib
import json
import time
from pathlib import Path
from typing import Any

from ctxroute import transport
from ctxroute.config import switches
from ctxroute.control import launch, lock
from ctxroute.errors import CtxrouteError

START_SECONDS = 30


class Unavailable(CtxrouteError):
    """The daemon is down, hung or outdated."""


def call(target: str, body: dict[str, Any] | None = None, seconds: float = 10) -> Any:
    method, data = ("GET", b"") if body is None else ("POST", json.dumps(body).encode())
    try:
        status, reply = transport.exchange(method, target, data, seconds)
    except TimeoutError as error:
        raise Unavailable("the daemon does not answer; run `ctxrouted restart`") from error
    except OSError as error:
        raise Unavailable("the daemon is not running; run `ctxrouted start`") from error
    return _decoded(status, reply)


def request(folder: Path, **fields: Any) -> dict[str, Any]:
    """The body of a call about the project around `folder`."""
    return {"cwd": str(folder), "environment": launch.agent_environment(), **fields}


def _decoded(status: int, reply: bytes) -> Any:
    if status == transport.OUTDATED:
        raise Unavailable("the daemon was from another version and has quit; run `ctxrouted start`")
    if status != transport.OK:
        raise CtxrouteError(reply.decode(errors="replace"))
    return json.loads(reply)


def is_answering() -> bool:
    try:
        call("/health", seconds=1)
    except Unavailable:
        return False
    return True


def start() -> bool:
    """Return once a daemon answers; True if it had to be started."""
    switches.stopped().set(False)
    if is_answering():
        return False
    launch.runtime_folder()
    launch.spawn()
    deadline = time.monotonic() + START_SECONDS
    while not is_answering():
        if time.monotonic() > deadline:
            raise CtxrouteError(f"the daemon did not start; see {launch.log_path()}")
        time.sleep(0.02)
    return True


def stop() -> bool:
    """Returns once it is gone; False if it was not running."""
    from ctxroute.control import service  # which imports this module

    with contextlib.suppress(OSError):  # a state folder that cannot be written must not keep the daemon alive
        switches.stopped().set(True)
    pid = lock.holder()
    service.stop()
    if left := lock.holder():
        lock.end(left)
    launch.forget_attempts()
    return bool(pid)


def require() -> None:
    if not ensure():
        raise CtxrouteError("the daemon was stopped; run `ctxrouted start` first")


def ensure() -> bool:
    """Start the daemon unless the user stopped it; True if it now answers."""
    if switches.stopped().is_set():
        return False
    start()
    return True
