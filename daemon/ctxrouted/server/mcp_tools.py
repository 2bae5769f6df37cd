"""The MCP tools. The SDK takes most of a second to import, so this module loads on first use."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from ctxroute import __version__
from ctxroute.agents.events import Action, ToolCall
from ctxroute.errors import CtxrouteError
from ctxroute.guard import judge
from ctxroute.text.wrapper import wrap
from ctxrouted.engine import symbols
from ctxrouted.engine.asked import code_of
from ctxrouted.engine.project import Project
from ctxrouted.engine.reference_listing import listing
from ctxrouted.engine.references import references
from ctxrouted.engine.repo_map import repo_map
from ctxrouted.handlers.continuity import handoff
from ctxrouted.server.queries import InProject
from ctxrouted.server.state import Daemon

FIRST_INDEX_SECONDS = 25
REFERENCES_WITH_TEXT = 50
REFERENCES_CHARS = 20_000
MAX_NOTES = 5

_READ_ONLY = ToolAnnotations(read_only_hint=True, open_world_hint=False)
TOOLS = dict.fromkeys(("search", "outline", "references", "recall", "check"), _READ_ONLY) | {"handoff": None}


def create_server(daemon: Daemon) -> MCPServer[Any]:
    # The tools never change, and `ctxroute mcp` carries no stream. A client would wait for one that was offered.
    server: MCPServer[Any] = MCPServer("ctxroute", version=__version__, log_level=None, subscriptions=False)
    tools = _Tools(daemon)
    for name, annotations in TOOLS.items():
        server.add_tool(getattr(tools, name), annotations=annotations, structured_output=False)
    return server


class _Tools:
    def __init__(self, daemon: Daemon) -> None:
        self._daemon = daemon

    def search(self, query: str, context: Context) -> str:
        """Find the code that a question, a bug report, an error or a name is about.

        Returns the likeliest files and functions with their line numbers, and every place where a name in the query
        stands. Use it before grep when you do not know the exact text to look for.
        """
        with self._project(context) as project:
            return code_of(project, query) or "Nothing in the indexed files matches."

    def outline(self, context: Context, path: str = "", query: str = "", tokens: int = 1500) -> str:
        """Show signatures with line numbers, without the bodies.

        With `path`, all those of that file. Without, a map of the repository's most central files within `tokens`,
        around `query` if one is given.
        """
        with self._project(context) as project:
            view = project.view()
            inside = os.path.relpath(project.root / path, project.root)
            return wrap([symbols.outline(view, inside) if path else repo_map(view, min(tokens, 10_000), query)])

    def references(self, symbol: str, context: Context) -> str:
        """List every line that has this name as a whole word, in code, templates, tests and docs, with the total.

        Each is labelled as a definition, call, use, import, test, text or comment. The reply says if any is cut.
        """
        with self._project(context) as project:
            return wrap([listing(references(project.view(), symbol), REFERENCES_WITH_TEXT, REFERENCES_CHARS)])

    def recall(self, query: str, context: Context) -> str:
        """Search dated notes on past test runs and errors in this project, with what ended each failure."""
        with self._project(context) as project:
            notes = project.notebook.search(project.visibility, query, MAX_NOTES)
            return wrap([note.text for note in notes]) or "No note matches."

    def handoff(self, context: Context, note: str = "") -> str:
        """Save a resume prompt for this project's latest conversation. The next one to start here receives it."""
        with self._project(context) as project:
            return wrap([handoff.save_latest(project, None, note)])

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
    def _project(self, context: Context) -> Iterator[Project]:
        try:
            project = Project.around(self._daemon.engine, _where(context).place)
            project.wait_for_index(FIRST_INDEX_SECONDS, first_only=True)
            yield project
        except CtxrouteError as error:
            raise ToolError(str(error)) from error


def _where(context: Context) -> InProject:
    """The bridge says which folder it serves."""
    if not (given := (context.headers or {}).get("x-project")):
        raise ToolError("connect through `ctxroute mcp`, which says what the project is")
    return InProject(**json.loads(given))
