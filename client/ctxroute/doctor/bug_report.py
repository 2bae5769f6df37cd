"""A report that is safe to publish. Nothing is filtered out of it: only numbers and our own words are let in."""

import builtins
import platform
import re
from collections import Counter
from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import Any

from ctxroute import __version__
from ctxroute.config.settings import Settings, load_settings
from ctxroute.control import launch
from ctxroute.doctor.checks import Status
from ctxroute.doctor.finding import Finding

_PACKAGES = ("click", "fastapi", "mcp", "model2vec-rs", "numpy", "tree-sitter", "uvicorn", "watchdog")
_DAEMON_KEYS = ("version", "uptime_seconds", "memory_mb", "latency_ms")
_PROJECT_KEYS = ("state", "files", "spans", "skipped_files", "parsed_files", "seconds_since_update")
_LEVEL = re.compile(r"^[\d-]+ [\d:,]+ (WARNING|ERROR|CRITICAL) ", re.MULTILINE)
_FRAME = re.compile(r'^  File ".*/(ctxrouted?/[\w/]+\.py)", line (\d{1,5}),', re.MULTILINE)
_EXCEPTION = re.compile(r"^(\w+Error)\b", re.MULTILINE)
_LAST_FRAMES = 20


def bug_report(findings: list[Finding], status: Status | None, root: Path | None) -> dict[str, Any]:
    return {
        "ctxroute": __version__,
        "python": platform.python_version(),
        "system": [platform.system(), platform.release(), platform.machine()],
        "packages": {name: _version(name) for name in _PACKAGES},
        "checks": [f"{finding.check}: {finding.level}" for finding in findings],
        "changed_settings": _changed(load_settings(root)),
        "daemon": status and _daemon(status),
        "log": _log(),
    }


def _version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def _changed(settings: Settings) -> dict[str, Any]:
    defaults = asdict(Settings())
    changed = {key: value for key, value in asdict(settings).items() if value != defaults[key]}
    return {key: value if isinstance(value, int | float) else "(set)" for key, value in changed.items()}


def _daemon(status: Status) -> dict[str, Any]:
    projects = [{key: each[key] for key in _PROJECT_KEYS} | {"off": list(each["off"])} for each in status["projects"]]
    return {key: status[key] for key in _DAEMON_KEYS} | {"projects": projects}


def _log() -> dict[str, Any]:
    """Where things went wrong. The messages stay out, since one may quote a prompt or a file."""
    try:
        text = launch.log_path().read_text(errors="replace")
    except OSError:
        return {}
    return {
        "levels": Counter(_LEVEL.findall(text)),
        "exceptions": Counter(name if hasattr(builtins, name) else "other" for name in _EXCEPTION.findall(text)),
        "last_frames": [f"{file}:{line}" for file, line in _FRAME.findall(text) if _is_ours(file)][-_LAST_FRAMES:],
    }


def _is_ours(file: str) -> bool:
    package = Path(__file__).parents[1]
    return any((folder / file).is_file() for folder in (package.parent, package.parent.parent / "daemon"))
