"""The real Claude Code, run as the sandbox's user, in a network namespace whose only service is a scripted model."""

import functools
import json
import os
import shutil
import socket
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from support.claude_api import Model, serving

# Read on import, before the sandbox clears the environment.
INSTALLED = Path(__file__).parents[2] / ".venv/claude/node_modules/.bin/claude"
EXECUTABLE = Path(os.environ.get("CTXROUTE_TEST_CLAUDE") or INSTALLED).absolute()
REQUIRED = bool(os.environ.get("CTXROUTE_TEST_REQUIRE_CLAUDE"))

# Only root can make a network namespace outright. Others need a user namespace, and keep their id in it.
UNSHARE = ["unshare", "--net", *(["--map-current-user", "--keep-caps"] if os.geteuid() else [])]
LAUNCHER = [*UNSHARE, sys.executable, "-I", "-S", str(Path(__file__).with_name("claude_namespace.py"))]
CLIENT_ENV = {
    "ANTHROPIC_API_KEY": "not-a-real-key",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "DISABLE_AUTOUPDATER": "1",
    "SHELL": "/bin/bash",
}
TIMEOUT = 90


@dataclass(frozen=True)
class Run:
    result: dict  # what `claude -p --output-format json` printed
    requests: list

    @property
    def session_id(self):
        return self.result["session_id"]

    def of_kind(self, kind):
        return [request for request in self.requests if request.kind == kind]

    @property
    def text(self):
        """The conversation in the main thread's last request."""
        assert self.of_kind("main"), f"the prompt never reached the model: {self.result}"
        return self.of_kind("main")[-1].text


class Claude:
    """Skips the test if the client cannot run here, or fails it where the client is required."""

    def __init__(self, sandbox):
        if reason := _obstacle():
            (pytest.fail if REQUIRED else pytest.skip)(reason)
        self.sandbox = sandbox
        self.model = Model()

    def ask(self, folder, prompt, *options, turns=(), subagents=None, tools="Read,Edit,Write,Bash,Agent", env=None):
        """One `claude -p` in `folder`. `options` are the client's own, such as --continue or --resume ID."""
        self.model.turns = list(turns)
        self.model.subagents = {mark: list(script) for mark, script in (subagents or {}).items()}
        seen = len(self.model.requests)
        # The default permission mode asks a server-side classifier, which the mock lacks.
        usual = ["--output-format", "json", "--permission-mode", "manual", "--allowedTools", tools]
        printed = self.run(folder, "-p", prompt, *usual, *options, env=env)
        return Run(json.loads(printed), self.model.requests[seen:])

    def run(self, folder, *arguments, env=None):
        """Any command line of the client's. Returns what it printed."""
        ours, theirs = socket.socketpair()
        with ours, theirs, self._start(folder, arguments, env or {}, theirs) as process:
            theirs.close()
            try:
                _, descriptors, _, _ = socket.recv_fds(ours, 1, 1)
                assert descriptors, f"the namespace was not set up: {process.stderr.read()}"
                with serving(self.model, socket.socket(fileno=descriptors[0])):
                    printed, errors = process.communicate(timeout=TIMEOUT)
            finally:
                process.kill()
        if self.model.errors:
            raise self.model.errors.pop(0)
        assert process.returncode == 0, f"claude exited {process.returncode}: {printed}{errors}"
        return printed

    def _start(self, folder, arguments, env, channel):
        return subprocess.Popen(
            [*LAUNCHER, str(channel.fileno()), EXECUTABLE, *arguments],
            cwd=folder,
            env={**self.sandbox.env, **CLIENT_ENV, **env},
            pass_fds=[channel.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )


@functools.cache
def _obstacle():
    if not shutil.which("unshare"):
        return "Claude Code is only run in a network namespace, which needs Linux and `unshare`"
    if not EXECUTABLE.exists():
        return f"Claude Code is not at {EXECUTABLE}; scripts/check installs it if npm is present"
    trial = subprocess.run([*UNSHARE, "true"], capture_output=True, text=True)
    return f"this user cannot make a network namespace: {trial.stderr.strip()}" if trial.returncode else None
