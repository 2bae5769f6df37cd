"""Which events are hooked, and the command that they run."""

import json
import os
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

import ctxroute


@dataclass(frozen=True)
class HookedEvent:
    name: str
    matcher: str | None = None
    # In seconds. The hook keeps a shorter deadline of its own, so this only ends one that is stuck.
    timeout: int = 5


EVENTS = (
    HookedEvent("SessionStart"),
    HookedEvent("UserPromptSubmit"),
    HookedEvent("PreToolUse"),
    HookedEvent("PostToolUse", timeout=20),  # which may run a formatter
    HookedEvent("PostToolUseFailure"),
    HookedEvent("PostToolBatch"),
    HookedEvent("Stop"),
    HookedEvent("SubagentStart"),
)

# The plugin alone has these commands. It answers them in a hook, so that no shell sees their arguments.
_SLASH_COMMANDS = HookedEvent("UserPromptExpansion", "^ctxroute:(status|explain|on|off)$", timeout=30)

# Marks a command as ours, whichever version wrote it. Changing it would orphan the hooks of earlier installs.
_SIGNATURE = "from ctxroute.hook import main"

# Passed with -c because Python exits 2 on a missing script, and 2 blocks the user's prompt.
# The folder is appended, so that nothing in site-packages can shadow the standard library.
_CODE = """import sys
sys.path.append(sys.argv.pop())
try: {}; main()
except BaseException: pass"""


def hook_command() -> str:
    return client_command(_SIGNATURE)


def client_command(import_main: str) -> str:
    """A /bin/sh command line that runs a client, and exits 0 in silence once this installation is gone."""
    # Resolving the interpreter's link would lead out of its virtual environment.
    python = shlex.quote(sys.executable)
    folder = shlex.quote(str(Path(ctxroute.__file__).parent.parent))
    return f"[ -x {python} ] || exit 0; exec {python} -I -S -c {shlex.quote(_CODE.format(import_main))} {folder}"


def plugin_hooks() -> str:
    """The plugin's hooks/hooks.json, which scripts/plugin-hooks writes."""
    hooks: dict[str, list[object]] = {}
    for event in (*EVENTS, _SLASH_COMMANDS):
        handler = {"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/hooks/run", "args": [event.name]}
        matcher = {"matcher": event.matcher} if event.matcher else {}
        hooks.setdefault(event.name, []).append({**matcher, "hooks": [{**handler, "timeout": event.timeout}]})
    return json.dumps({"hooks": hooks}, indent=2)


def plugin_launcher_script() -> str:
    """What the plugin's hooks/run needs to know of this installation."""
    return f"python={shlex.quote(sys.executable)}\nhook() {{\n{hook_command()}\n}}"


def is_ours(command: str) -> bool:
    return _SIGNATURE in command


def is_live(command: str) -> bool:
    """Whether the interpreter and the package that one of our commands names are still there."""
    try:
        _, _, python, *_, folder = shlex.split(command)
    except ValueError:
        return False
    return os.access(python, os.X_OK) and os.path.isdir(f"{folder}/ctxroute")
