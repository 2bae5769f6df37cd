"""Running the daemon under the user's service manager: systemd, or launchd on macOS."""

import hashlib
import os
import plistlib
import re
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ctxroute import locations
from ctxroute.config import switches
from ctxroute.control import daemon, launch, lock
from ctxroute.errors import CtxrouteError
from ctxroute.storage import private_folder, write_atomically

MANAGER_SECONDS = 20
HUNG_SECONDS = 10  # as long as a daemon waits before it replaces a silent one

# These decide where the socket is. They are set even if empty, since the manager has values of its own.
_PLACES = ("CTXROUTE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR")

Command = Sequence[str]


@dataclass(frozen=True)
class Manager:
    path: Path
    render: Callable[[], bytes]
    enable: Sequence[Command]
    disable: Command
    restart: Command
    stop: Command


def manager() -> Manager:
    return _launchd() if sys.platform == "darwin" else _systemd()


def is_installed() -> bool:
    """Whether a service runs this installation on this state folder. Any other would start the wrong daemon."""
    try:
        return _owner().encode() in manager().path.read_bytes()
    except OSError:
        return False


def install() -> Path:
    ours = manager()
    text = ours.render()
    uninstall()
    private_folder(locations.state_folder())
    ours.path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(ours.path, text)  # private, because a proxy's address may hold a password
    for command in ours.enable:
        if problem := _ask(command):
            ours.path.unlink()
            raise CtxrouteError(f"{problem}. No service was installed; hooks start the daemon without one")
    daemon.stop()  # one that a hook started would keep the service's own from running
    daemon.start()
    return ours.path


def uninstall() -> bool:
    """False if there was no service."""
    ours = manager()
    if not ours.path.exists():
        return False
    _ask(ours.disable)  # the file goes even if the manager is out of reach
    ours.path.unlink(missing_ok=True)
    return True


def stop() -> None:
    if is_installed():
        _ask(manager().stop)


def hand_over() -> bool:
    """Leave starting the daemon to the service manager. False if there is none, or it fails."""
    if not is_installed():
        return False
    # Restarting would end a daemon that is only busy, and merely starting does nothing while an old one is quitting.
    deadline = time.monotonic() + HUNG_SECONDS
    while lock.holder() and time.monotonic() < deadline:
        if daemon.is_answering():
            return True
    return switches.stopped().is_set() or not _ask(manager().restart)


def _systemd() -> Manager:
    name, ctl = "ctxrouted.service", ("systemctl", "--user")
    config = os.environ.get("XDG_CONFIG_HOME", "")
    return Manager(
        Path(config if config.startswith("/") else f"{locations.home()}/.config", "systemd/user", name),
        _unit,
        enable=[(*ctl, "daemon-reload"), (*ctl, "enable", name)],
        disable=(*ctl, "disable", "--now", name),
        restart=(*ctl, "restart", name),
        stop=(*ctl, "stop", name),
    )


def _launchd() -> Manager:
    path, domain = Path(locations.home(), "Library/LaunchAgents/ctxrouted.plist"), f"gui/{os.getuid()}"
    return Manager(
        path,
        _agent,
        enable=[("launchctl", "bootstrap", domain, str(path))],
        disable=("launchctl", "bootout", f"{domain}/ctxrouted"),
        restart=("launchctl", "kickstart", "-k", f"{domain}/ctxrouted"),
        stop=("launchctl", "kill", "SIGTERM", f"{domain}/ctxrouted"),
    )


def _unit() -> bytes:
    if re.search(r"""["'\\\x00-\x1f]""", sys.executable):
        raise CtxrouteError(f"systemd runs no program with a quote or backslash in its path: {sys.executable}")
    values = {
        "PYTHON": _quoted(sys.executable),
        "ENVIRONMENT": " ".join(_quoted(f"{name}={value}") for name, value in _environment().items()),
    }
    template = _template("systemd/ctxrouted.service").decode()
    return os.fsencode(re.sub(r"@([A-Z]+)@", lambda found: values[found[1]], template))


def _quoted(word: str) -> str:
    """As systemd reads it. `$` is special neither in a program's path nor in `Environment`."""
    escaped = re.sub(r'["\\\x00-\x1f]', lambda found: f"\\x{ord(found[0]):02x}", word)
    return '"' + escaped.replace("%", "%%") + '"'


def _agent() -> bytes:
    agent = plistlib.loads(_template("launchd/ctxrouted.plist"))
    agent["ProgramArguments"][0] = sys.executable
    return plistlib.dumps(agent | {"EnvironmentVariables": _environment(), "StandardErrorPath": str(launch.log_path())})


def _template(name: str) -> bytes:
    """A wheel holds it beside this file, and a checkout at its top."""
    packaged = Path(__file__).with_name(Path(name).name)
    return (packaged if packaged.exists() else Path(__file__).parents[3] / name).read_bytes()


def _environment() -> dict[str, str]:
    # The other XDG variables describe this login, which the service outlasts.
    kept = {name: value for name, value in launch.daemon_environment().items() if not name.startswith("XDG_")}
    return kept | {name: os.environ.get(name, "") for name in _PLACES} | {"CTXROUTE_SERVICE": _owner()}


def _owner() -> str:
    return hashlib.sha256(os.fsencode(f"{sys.prefix}\0{locations.socket_folders()}")).hexdigest()[:16]


def _ask(command: Command) -> str | None:
    """What went wrong, if anything did."""
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=MANAGER_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"cannot run {command[0]}: {error}"
    return f"`{' '.join(command)}` failed: {done.stderr.strip()}" if done.returncode else None
