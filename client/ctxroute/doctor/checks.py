"""All the checks, in the order in which one fault explains the next."""

import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ctxroute import __version__
from ctxroute.agents.events import Place
from ctxroute.config import switches
from ctxroute.config.settings import load_settings
from ctxroute.control import daemon, launch, service
from ctxroute.doctor.finding import Finding
from ctxroute.doctor.firing import fire
from ctxroute.doctor.registration import Layer, check_registration, plugin_launcher, read_layers
from ctxroute.errors import CtxrouteError
from ctxroute.install.hooks import hook_command, is_live, without_label
from ctxroute.privacy.visibility import Visibility
from ctxroute.repo.project import marked_root

INDEX_SECONDS = 2

Status = dict[str, Any]

_LOGS = "See `ctxrouted logs`, then run `ctxrouted restart`."
_ACCESS = (
    "Give the daemon access (on macOS, Full Disk Access for its Python), or let your terminal start it: "
    "`ctxrouted service uninstall`, then `ctxrouted restart`."
)
_WATCHES = "On Linux: sudo sysctl fs.inotify.max_user_watches=524288 fs.inotify.max_user_instances=1024"
_MODEL = "Check the `model` setting and your connection to huggingface.co, then run `ctxrouted restart`."


def examine(place: Place) -> tuple[list[Finding], Status | None]:
    """The findings, and the daemon's status if it gave one."""
    root = place.root()
    layers = read_layers(root)
    launcher = plugin_launcher(layers)
    reached, status = _reach_daemon()
    refusal = _try_indexing(place) if status else None
    status = status and daemon.call("/status")
    findings = [
        *check_registration(layers, launcher is not None),
        *_check_own_settings(root, place),
        *reached,
        *_check_service(),
        *_fire_hooks(layers, launcher, status is not None),
        *(check_status(status, root, refusal) if status else ()),
    ]
    return findings, status


def check_status(status: Status, root: Path | None, refusal: str | None = None) -> Iterator[Finding]:
    """`refusal` is why the daemon would not index the project."""
    if status["version"] == __version__:
        yield Finding("versions", "ok", f"the program and the daemon are both {__version__}")
    else:
        detail = f"the program is {__version__} and the daemon {status['version']}"
        yield Finding("versions", "warn", detail, "Run `scripts/install` in the newer checkout, then `ctxroute init`.")
    for name, faults in status["faulty_plugins"].items():
        yield Finding("plugins", "warn", f"{name}: {faults[-1]}", _LOGS)
    if refusal:
        yield Finding("index", "fail", refusal, _ACCESS if "may not" in refusal else _LOGS)
    elif project := next((each for each in status["projects"] if each["root"] == str(root)), None):
        yield from _check_project(project, status["model"])
    else:
        detail = "none is loaded here, so the watches and the model were not checked"
        yield Finding("index", "warn", detail, "In a project, run `ctxroute index` and then this again.")


def _check_project(project: Status, model: str) -> Iterator[Finding]:
    off = project["off"]
    yield _part("index", off.get("index"), f"{project['state']}, {project['files']:,} files", _LOGS, fatal=True)
    yield _part("watches", off.get("watching"), "within the system's limits", _WATCHES)
    fix = "Wait for it; `ctxroute status` shows progress." if project["progress"] else _MODEL
    yield _part("model", None if model == "none" else off.get("vectors"), model, fix)
    for part in ("graph", "history", "status", "learning", "summaries", "cache"):
        if part in off:
            yield Finding(part, "warn", off[part], _LOGS)


def _part(check: str, problem: str | None, otherwise: str, fix: str, fatal: bool = False) -> Finding:
    return Finding(check, "fail" if fatal else "warn", problem, fix) if problem else Finding(check, "ok", otherwise)


def _check_own_settings(root: Path | None, place: Place) -> Iterator[Finding]:
    denials = Visibility(root, place).problems if root else ()
    for problem in (*load_settings(root).problems, *denials):
        yield Finding("settings", "warn", problem, "Correct that file.")
    if reason := switches.why_off_in_shell(root):
        detail, _, fix = reason.partition("; ")
        yield Finding("switch", "fail", detail, f"{fix[0].upper()}{fix[1:]}.")
    if not shutil.which("git"):
        yield Finding("git", "warn", "not on the PATH, so history is not used", "Install git.")


def _reach_daemon() -> tuple[list[Finding], Status | None]:
    try:
        socket = Finding("socket", "ok", f"{launch.runtime_folder()} is private")
    except CtxrouteError as error:
        return [Finding("socket", "fail", str(error), "Remove that folder, or run `chmod 700` on it.")], None
    try:
        if not daemon.ensure():
            return [socket, Finding("daemon", "fail", "stopped by `ctxrouted stop`", "Run `ctxrouted start`.")], None
        status = daemon.call("/status")
    except (CtxrouteError, OSError) as error:
        return [socket, Finding("daemon", "fail", str(error), _LOGS)], None
    return [socket, Finding("daemon", "ok", f"process {status['pid']}, {status['memory_mb']} MB")], status


def _try_indexing(place: Place) -> str | None:
    """Have the daemon load the project, if this is one. Returns why it could not."""
    root = marked_root(place.cwd, place.start)
    if root is None or switches.why_off(root):
        return None
    try:
        daemon.call("/index", daemon.request(root, seconds=INDEX_SECONDS))
    except CtxrouteError as error:
        return str(error)
    return None


def _check_service() -> Iterator[Finding]:
    if (path := service.manager().path).exists():
        problem = None if service.is_installed() else f"{path} is for another installation or state folder"
        yield _part("service", problem, str(path), "Run `ctxrouted service install`.")


def _fire_hooks(layers: list[Layer], launcher: Path | None, daemon_is_up: bool) -> Iterator[Finding]:
    # A repository can bring settings of its own, and must not get a command run by making it look like ours.
    commands = {
        command
        for layer in layers
        for command in map(without_label, layer.commands())
        if layer.is_users or command == hook_command()
    }
    for command in sorted(filter(is_live, commands)):
        yield fire(command, "Run `scripts/install` in your clone, then `ctxroute init`.", daemon_is_up)
    if launcher and not any(is_live(command) for layer in layers for command in layer.commands()):
        fix = "Put ctxroute on the PATH or in ~/.local/bin, and run `claude plugin update ctxroute@ctxroute`."
        yield fire(f"{shlex.quote(str(launcher))} PreToolUse", fix, daemon_is_up)
