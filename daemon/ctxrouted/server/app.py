"""The application: its routes, how errors become replies, and the check for an upgrade."""

import json
import re
from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

import ctxroute
from ctxroute import transport
from ctxroute.errors import CtxrouteError
from ctxroute.storage import stamp
from ctxrouted.engine.project import NotReady
from ctxrouted.server import (
    attention,
    code,
    continuity,
    dashboard,
    hooks,
    memory,
    notes,
    plugins,
    queries,
    reports,
    status,
    statusline,
)
from ctxrouted.server.mcp import LazyMCP
from ctxrouted.server.state import Daemon

_MODULES = (dashboard, attention, code, continuity, reports, hooks, memory, notes, plugins, queries, status, statusline)
ROUTERS = [module.router for module in _MODULES]


class _AsciiJSON(JSONResponse):
    """A file's name may hold bytes that are not UTF-8, which only an escape can carry."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()


def create_app(daemon: Daemon) -> ASGIApp:
    app = FastAPI(
        title="ctxroute", version=ctxroute.__version__, docs_url=None, redoc_url=None, default_response_class=_AsciiJSON
    )
    app.state.daemon = daemon
    for router in ROUTERS:
        app.include_router(router)
    app.add_route("/mcp", LazyMCP(daemon))  # type: ignore[arg-type]
    app.add_exception_handler(CtxrouteError, _explain)
    return _UpgradeCheck(app, daemon)


async def _explain(_: Request, error: Exception) -> PlainTextResponse:
    code = transport.NOT_READY if isinstance(error, NotReady) else 400
    return PlainTextResponse(str(error).encode(errors="replace"), code)


class _UpgradeCheck:
    """Makes way for a newer client, or for new files in this installation. An older client is served as it is."""

    def __init__(self, app: ASGIApp, daemon: Daemon) -> None:
        self._app = app
        self._daemon = daemon
        self._installed = stamp(ctxroute.__file__)
        self._version = _numbers(ctxroute.__version__.encode())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        client = dict(scope["headers"]).get(b"x-client-version")
        if client and (_numbers(client) > self._version or self._was_replaced()):
            self._daemon.quit()
            await PlainTextResponse("outdated", transport.OUTDATED)(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _was_replaced(self) -> bool:
        # Not by the time of the last status change: installers that share files through hard links move it.
        now = stamp(ctxroute.__file__)
        return not now or not self._installed or now[:3] != self._installed[:3]


def _numbers(version: bytes) -> list[int]:
    return [int(number) for number in re.findall(rb"\d{1,9}", version)]
