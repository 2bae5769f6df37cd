"""The real daemon around a dispatcher whose replies say which dispatch and which part they are."""

import itertools
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from ctxroute.agents.events import PromptSubmitted, Reply, SubagentStarted, ToolsFinished
from ctxroute.control import daemon
from ctxrouted.dispatch import Dispatcher
from ctxrouted.engine.project import NotReady
from ctxrouted.server.start import run
from support.sandbox import eventually


@contextmanager
def scripted_daemon(sandbox, units=0):
    """Run it for the sandbox's user. Each context is filled up to `units`."""
    command = [sys.executable, "-m", __name__, str(units)]
    with subprocess.Popen(command, cwd=Path(__file__).parents[1], env=sandbox.env) as process:
        try:
            eventually(daemon.is_answering, 60)
            yield
        finally:
            process.terminate()


def _serve(units):
    dispatches = itertools.count(1)

    def respond(_, event):
        if not isinstance(event, PromptSubmitted | SubagentStarted | ToolsFinished):
            return Reply()
        dispatch = next(dispatches)
        prompt = getattr(event, "prompt", "")
        if "not ready" in prompt:
            raise NotReady("as scripted")
        if "slowly" in prompt:
            time.sleep(0.2)
        marks = [f"{event.name} {dispatch}: {number} of {event.parts}" for number in (1, 2, 3)]
        first, *more = [mark.ljust(units, "~") for mark in marks]
        return Reply(first, notice="note".ljust(units, "."), deny="no" if "block" in prompt else "", more=tuple(more))

    Dispatcher.respond = respond
    run(None, foreground=False)


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
