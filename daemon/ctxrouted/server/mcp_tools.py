"""The MCP tools. The SDK takes most of a second to import, so this module loads on first use."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from ctxroute import __version__
from ctxroute.agents.events import Action, ToolCall
from ctxroute.config import switches
from ctxroute.config.settings import load_settings
from ctxroute.errors import CtxrouteError
from ctxroute.guard import judge
from ctxroute.privacy.redact import redact
from ctxroute.repo.project import require_root
from ctxroute.text.query import parse_query
from ctxroute.text.wrapper import printable, wrap
from ctxrouted.engine import routing
from ctxrouted.engine.repo_map import repo_map
from ctxrouted.engine.view import View
from ctxrouted.pack.budget import Budget
from ctxrouted.pack.packer import Audience, pack
from ctxrouted.server.continuity import HandingOff
from ctxrouted.server.queries import InProject
from ctxrouted.server.state import Daemon

FIRST_INDEX_SECONDS = 25
MAX_REFERENCES = 60
MAX_NOTES = 5

_READ_ONLY = ToolAnnotations(read_only_hint=True, open_world_hint=False)


def create_server(daemon: Daemon) -> MCPServer[Any]:
    server: MCPServer[Any] = MCPServer("ctxroute", version=__version__, log_level=None)
    tools = _Tools(daemon)
    for tool in (tools.search, tools.outline, tools.references, tools.recall, tools.check):
        server.add_tool(tool, annotations=_READ_ONLY, structured_output=False)
    server.add_tool(tools.handoff, structured_output=False)
    return server


class _Tools:
    def __init__(self, daemon: Daemon) -> None:
        self._daemon = daemon

    def search(self, query: str, context: Context) -> str:
        """Find the code that a question, a bug report, an error or a name is about.

        Returns the most likely functions with their paths and line numbers. Use it before grep when you do not know
        the exact text to look for.
        """
        with self._project(context) as (where, view):
            request = routing.Request(parse_query(query), where.place, self._daemon.memory.of(view.snapshot.root))
            ranking = replace(routing.route_in(view.snapshot, request).ranking, needs_code=1)
            budget = Budget(load_settings(view.snapshot.root).budget_tokens)
            return pack(view.snapshot.root, ranking, budget, Audience()).text or "No file matches."

    def outline(self, context: Context, path: str = "", query: str = "", tokens: int = 1500) -> str:
        """Show signatures with line numbers, without the bodies.

        With `path`, all those of that file. Without, a map of the repository's most central files within `tokens`,
        around `query` if one is given.
        """
        with self._project(context) as (_, view):
            inside = os.path.relpath(view.snapshot.root / path, view.snapshot.root)
            return wrap([view.outline(inside) if path else repo_map(view, min(tokens, 10_000), query)])

    def references(self, symbol: str, context: Context) -> str:
        """List where a function, method or type of this name is defined, and the lines that call or use it."""
        with self._project(context) as (_, view):
            found = view.references(symbol)
            lines = [f"{redact(printable(r.path))}:{r.line} ({r.kind})\t{r.text}" for r in found[:MAX_REFERENCES]]
            more = ["There are more; `ctxroute graph callers` lists them."] if len(found) > MAX_REFERENCES else []
            return wrap(["\n".join(lines + more)]) if lines else "Nothing defines or uses that name."

    def recall(self, query: str, context: Context) -> str:
        """Search dated notes on past test runs and errors in this project, with what ended each failure."""
        with self._project(context) as (_, view):
            notes = self._daemon.memory.notebook.search(view.snapshot.root, query, MAX_NOTES, view.denied.covers)
            return wrap([note.text for note in notes]) or "No note matches."

    def handoff(self, context: Context, note: str = "") -> str:
        """Save a resume prompt for this project's latest conversation. The next one to start here receives it."""
        with self._project(context) as (where, _):
            return wrap([HandingOff(**where.model_dump(), note=note).save(self._daemon)])

    def check(self, context: Context, command: str = "", path: str = "") -> str:
        """Get the guard's verdict on a shell command, or on writing to a path, without running anything."""
        place = _where(context).place
        calls = [
            ToolCall("", "", Action.SHELL, text=command),
            ToolCall("", "", Action.WRITE, place.cwd / path if path else None),
        ]
        reply = next(filter(None, (judge(call, place.cwd, place.root()) for call in calls)), None)
        return "no objection" if reply is None else f"deny: {reply.deny}" if reply.deny else f"ask: {reply.ask}"

    @contextmanager
    def _project(self, context: Context) -> Iterator[tuple[InProject, View]]:
        try:
            where = _where(context)
            root = require_root(Path(where.cwd))
            if reason := switches.why_off(root):
                raise CtxrouteError(f"ctxroute is {reason}")
            index = self._daemon.projects.open(root)
            index.wait_until_complete(FIRST_INDEX_SECONDS if index.updated_at is None else 0)
            snapshot = routing.current(index)
            yield where, View(snapshot, routing.denied_in(snapshot, where.place))
        except (CtxrouteError, routing.NotReady) as error:
            raise ToolError(str(error)) from error


def _where(context: Context) -> InProject:
    """The bridge says which folder it serves."""
    if not (given := (context.headers or {}).get("x-project")):
        raise ToolError("connect through `ctxroute mcp`, which says what the project is")
    return InProject(**json.loads(given))
