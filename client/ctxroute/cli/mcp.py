import contextlib
import json
import os
import sys
import threading
from pathlib import Path
from typing import Any
from urllib.parse import quote

import click

from ctxroute import transport
from ctxroute.agents.fields import field, text
from ctxroute.cli.shared import current_folder
from ctxroute.control import daemon
from ctxroute.errors import CtxrouteError

SECONDS = 60
INTERNAL_ERROR = -32603
PARSE_ERROR = -32700


@click.command(epilog="Example: claude mcp add ctxroute -- ctxroute mcp")
@click.option(
    "--project",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Serve this folder, not the current one.",
)
def mcp(project: Path | None) -> None:
    """Serve the Model Context Protocol on standard input and output."""
    bridge = _Bridge((project or current_folder()).absolute())
    for line in sys.stdin.buffer:
        if line.strip():
            threading.Thread(target=bridge.pass_on, args=[line]).start()


class _Bridge:
    """Each message goes to the server inside the daemon as one request."""

    def __init__(self, folder: Path) -> None:
        os.environ.setdefault("CLAUDE_PID", str(os.getppid()))  # the agent's command line may hold deny rules
        self._project = json.dumps(daemon.request(folder))
        self._version = ""
        self._writing = threading.Lock()

    def pass_on(self, line: bytes) -> None:
        try:
            message = json.loads(line)
        except ValueError:
            return self._write(_error(PARSE_ERROR, "not JSON"))
        try:
            reply = self._exchange(message, line)
        except (OSError, ValueError, CtxrouteError) as error:
            reply = _error(INTERNAL_ERROR, str(error))
        self._version = text(reply, "result", "protocolVersion") or self._version
        if field(message, "id") is not None and field(message, "method") and isinstance(reply, dict):
            self._write(reply | {"id": message["id"]})
        return None

    def _exchange(self, message: Any, line: bytes) -> Any:
        values = {
            "mcp-protocol-version": text(message, "params", "_meta", "io.modelcontextprotocol/protocolVersion")
            or self._version,
            "mcp-method": text(message, "method"),
            "mcp-name": text(message, "params", "name"),
        }
        headers = f"Accept: application/json, text/event-stream\r\nX-Project: {self._project}\r\n"
        headers += "".join(f"{name}: {quote(value)}\r\n" for name, value in values.items() if value)
        daemon.require()
        body = transport.exchange("POST", "/mcp", line, SECONDS, headers)[1]
        return json.loads(body) if body else None

    def _write(self, message: dict[str, Any]) -> None:
        with self._writing, contextlib.suppress(BrokenPipeError):
            click.echo(json.dumps(message))


def _error(code: int, message: str) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": None, "error": {"code": code, "message": message}}
