"""A user with an empty home folder, who runs commands and sends hook events."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from ctxroute.install.hooks import EVENTS, hook_command


class User:
    def __init__(self, home: str, model: str) -> None:
        """This process takes on the user's environment too, so that it finds their daemon and nobody else's."""
        os.environ.clear()
        path = f"{Path(sys.executable).parent}:/usr/local/bin:/usr/bin:/bin"
        os.environ.update(HOME=home, PATH=path, LANG="C.UTF-8", CTXROUTE_MODEL=model, DO_NOT_TRACK="1")
        self.output = b""

    def time(self, folder: Path, *command: str, stdin: bytes = b"", **environment: str) -> float:
        began = time.perf_counter()
        done = subprocess.run(
            command, input=stdin, cwd=folder, env=os.environ | environment, capture_output=True, check=True
        )
        self.output = done.stdout
        return time.perf_counter() - began

    def time_hook(self, folder: Path, name: str, session: str, **fields: object) -> float:
        """Until the last of the event's hooks has finished. They run side by side, as the host runs them."""
        commands = [hook_command(label) for event in EVENTS if event.name == name for label in event.labels()]
        sent = payload(folder, name, session, **fields)
        began = time.perf_counter()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        hooks = [subprocess.Popen(["sh", "-c", command], cwd=folder, **pipes) for command in commands]
        for hook in hooks:
            with hook.stdin:
                hook.stdin.write(sent)
        outputs = []
        for hook in hooks:
            with hook:
                outputs.append(hook.stdout.read())
        self.output = b"\n".join(filter(None, outputs))
        return time.perf_counter() - began


def payload(folder: Path, name: str, session: str, **fields: object) -> bytes:
    return json.dumps({"hook_event_name": name, "session_id": session, "cwd": str(folder), **fields}).encode()
