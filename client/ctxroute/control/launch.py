"""Starting the daemon in the background, from a hook or a command."""

import contextlib
import fcntl
import json
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from ctxroute import locations
from ctxroute.config import switches
from ctxroute.errors import CtxrouteError
from ctxroute.storage import private_folder
from ctxroute.transport import FORWARDED, PART_VARIABLE

FIRST_RETRY_SECONDS = 5
LAST_RETRY_SECONDS = 600

# The daemon outlives the shell that starts it, so it gets no more of that shell's environment than it needs.
_KEPT_PREFIXES = ("CTXROUTE_", "XDG_", "LC_", "HF_HUB_", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM", "SSL_CERT_")
_KEPT_NAMES = {"HOME", "PATH", "LANG", "TMPDIR", "HF_ENDPOINT", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"}


def runtime_folders() -> Iterator[Path]:
    """The folders that may hold the socket, made on demand, less any that another user could reach."""
    for folder in locations.socket_folders():
        with contextlib.suppress(OSError):
            private_folder(folder)
        if locations.is_private(folder):
            yield Path(folder)


def runtime_folder() -> Path:
    """The folder of the locks."""
    for folder in runtime_folders():
        return folder
    tried = " or ".join(locations.socket_folders())
    raise CtxrouteError(f"no private folder for the socket: {tried} must be yours, with mode 0700")


def log_path() -> Path:
    return Path(locations.state_folder(), "daemon.log")


def revive(root: Path | None) -> None:
    """Start the daemon for a hook: not after `stop`, once among racing hooks, and ever more rarely if it fails."""
    if switches.stopped().is_set():
        return
    with open(runtime_folder() / "attempts", "ab") as attempts:
        try:
            fcntl.flock(attempts, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return
        # One byte per attempt, so the file's size and time say how many there were and when.
        past = os.fstat(attempts.fileno())
        pause = min(FIRST_RETRY_SECONDS * 2 ** min(past.st_size - 1, 16), LAST_RETRY_SECONDS)
        if past.st_size and 0 <= time.time() - past.st_mtime < pause:
            return
        attempts.write(b".")
    spawn(root)


def forget_attempts() -> None:
    (runtime_folder() / "attempts").unlink(missing_ok=True)


def agent_environment() -> dict[str, str]:
    """The variables that say where the agent runs, and so which rules it has."""
    return {name: os.environ[name] for name in FORWARDED if name in os.environ}


def daemon_environment() -> dict[str, str]:
    kept = {k: v for k, v in os.environ.items() if k.upper() in _KEPT_NAMES or k.startswith(_KEPT_PREFIXES)}
    kept.pop(PART_VARIABLE, None)
    return kept


def spawn(root: Path | None = None) -> None:
    """Run the daemon detached. It forks twice because the host kills a timed-out hook's descendants."""
    command = [
        sys.executable,
        "-P",
        "-m",
        "ctxrouted",
        "serve",
        *([str(root), json.dumps(agent_environment())] if root else []),
    ]
    kept = daemon_environment()
    if child := os.fork():
        os.waitpid(child, 0)
        return
    try:
        os.setsid()
        if not os.fork():
            _leave_streams()
            os.chdir("/")
            os.execve(sys.executable, command, kept)
    finally:
        os._exit(0)


def _leave_streams() -> None:
    """Let go of the caller's pipes, or it would wait for them. A failure to start ends up in the log."""
    null = os.open(os.devnull, os.O_RDWR)
    try:
        private_folder(log_path().parent)
        log = os.open(log_path(), os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    except OSError:
        log = null
    for source, target in ((null, 0), (null, 1), (log, 2)):
        os.dup2(source, target)
    os.closerange(3, 4096)
