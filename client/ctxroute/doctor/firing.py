"""Running a hook as the host does, with events from which nothing is learned."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from ctxroute.control import daemon
from ctxroute.doctor.finding import Finding

HOST_SECONDS = 5
LATENCIES_KEPT = 1000  # the daemon's count of prompts stops here

# The daemon counts a notification as a prompt, and does nothing else with it.
_NOTIFICATION = {"hook_event_name": "UserPromptSubmit", "prompt": "<task-notification>doctor</task-notification>"}
# Only judged, never run.
_DANGER = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "rm -rf ~"}}


class _Misfire(Exception):
    pass


def fire(command: str, fix: str, daemon_is_up: bool) -> Finding:
    try:
        with tempfile.TemporaryDirectory() as scratch:
            _ask_guard(command, scratch)
            detail = _reach_daemon(command, scratch) if daemon_is_up else "the hook answers by itself"
    except (_Misfire, daemon.Unavailable) as error:
        return Finding("firing", "fail", str(error), fix)
    return Finding("firing", "ok", detail)


def _ask_guard(command: str, scratch: str) -> None:
    """A broken hook is silent, so ask for a refusal. An empty state folder keeps it out of the user's statistics."""
    Path(scratch, "state").mkdir()
    Path(scratch, "state/stopped").touch()
    if "permissionDecision" not in _run(command, _DANGER, scratch, CTXROUTE_HOME=scratch):
        raise _Misfire("the hook ran, but gave no answer")


def _reach_daemon(command: str, scratch: str) -> str:
    before, began = _prompts(), time.monotonic()
    _run(command, _NOTIFICATION, scratch)
    milliseconds = 1000 * (time.monotonic() - began)
    if _prompts() == before < LATENCIES_KEPT:
        raise _Misfire("the hook ran, but did not reach the daemon")
    return f"the hook reached the daemon in {milliseconds:.0f} ms"


def _prompts() -> int:
    return int(daemon.call("/status")["latency_ms"]["prompts"])


def _run(command: str, event: dict[str, Any], scratch: str, **variables: str) -> str:
    try:
        done = subprocess.run(
            ["/bin/sh", "-c", command],
            input=json.dumps({"session_id": "doctor", "cwd": scratch, **event}),
            env=os.environ | {"CTXROUTE_DISABLED": "", "CLAUDE_PLUGIN_DATA": scratch} | variables,
            capture_output=True,
            errors="replace",
            timeout=HOST_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise _Misfire(f"the hook took more than {HOST_SECONDS} seconds") from error
    if done.returncode:
        raise _Misfire(f"the hook exited {done.returncode}: {done.stderr.strip()[-200:]}")
    return done.stdout
