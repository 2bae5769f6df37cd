"""Which events are hooked, and the command that they run."""

import json
import os
import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

import ctxroute
from ctxroute.transport import PART_VARIABLE


@dataclass(frozen=True)
class HookedEvent:
    name: str
    matcher: str | None = None
    # In seconds. The hook keeps a shorter deadline of its own, so this only ends one that is stuck.
    timeout: int = 5
    # The host caps the context of each hook, so a long reply needs several. At most 9.
    parts: int = 1

    def labels(self) -> list[str]:
        """What tells this event's hooks apart, such as "2/3". A hook that is alone has the empty label."""
        if self.parts == 1:
            return [""]
        return [f"{number}/{self.parts}" for number in range(1, self.parts + 1)]


EVENTS = (
    HookedEvent("SessionStart"),
    HookedEvent("UserPromptSubmit", parts=3),
    HookedEvent("PreToolUse"),
    HookedEvent("PostToolUse", timeout=20),  # which may run a formatter
    HookedEvent("PostToolUseFailure"),
    HookedEvent("PostToolBatch", parts=2),
    HookedEvent("Stop"),
    HookedEvent("SubagentStart", parts=3),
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

_LABEL = re.compile(rf"export {PART_VARIABLE}=(\d/\d); ")


def hook_command(label: str = "") -> str:
    """The command of the hook with this label. Without one, it is its event's only hook."""
    return client_command(_SIGNATURE, f"export {PART_VARIABLE}={label}; " if label else "")


def label_of(command: str) -> str:
    """The label that one of our commands was made with."""
    found = _LABEL.search(command)
    return found[1] if found else ""


def without_label(command: str) -> str:
    """The command as it would be for an event's only hook."""
    return _LABEL.sub("", command, count=1)


def client_command(import_main: str, setup: str = "") -> str:
    """A /bin/sh command line that runs a client, and exits 0 in silence once this installation is gone."""
    # Resolving the interpreter's link would lead out of its virtual environment.
    python = shlex.quote(sys.executable)
    folder = shlex.quote(str(Path(ctxroute.__file__).parent.parent))
    code = shlex.quote(_CODE.format(import_main))
    # `is_live` and the plugin's hooks/run, of any version, read the start and the end of this line.
    return f"[ -x {python} ] || exit 0; {setup}exec {python} -I -S -c {code} {folder}"


def plugin_hooks() -> str:
    """The plugin's hooks/hooks.json, which scripts/plugin-hooks writes."""
    hooks: dict[str, list[object]] = {}
    for event in (*EVENTS, _SLASH_COMMANDS):
        handlers = [_plugin_handler(event, label) for label in event.labels()]
        matcher = {"matcher": event.matcher} if event.matcher else {}
        hooks.setdefault(event.name, []).append({**matcher, "hooks": handlers})
    return json.dumps({"hooks": hooks}, indent=2)


def _plugin_handler(event: HookedEvent, label: str) -> dict[str, object]:
    arguments = [event.name, label] if label else [event.name]
    return {
        "type": "command",
        "command": "${CLAUDE_PLUGIN_ROOT}/hooks/run",
        "args": arguments,
        "timeout": event.timeout,
    }


def plugin_launcher_script() -> str:
    """What the plugin's hooks/run needs to know of this installation."""
    return f"python={shlex.quote(sys.executable)}\nknows_parts=1\nhook() {{\n{hook_command()}\n}}"


def is_ours(command: str) -> bool:
    return _SIGNATURE in command


def is_live(command: str) -> bool:
    """Whether the interpreter and the package that one of our commands names are still there."""
    try:
        _, _, python, *_, folder = shlex.split(command)
    except ValueError:
        return False
    return os.access(python, os.X_OK) and os.path.isdir(f"{folder}/ctxroute")
