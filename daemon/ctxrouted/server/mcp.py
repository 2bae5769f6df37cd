"""The official SDK's MCP server, mounted in the daemon and started by its first request."""

import asyncio
from importlib import import_module

from starlette.types import ASGIApp, Receive, Scope, Send

from ctxrouted.server.state import Daemon


class LazyMCP:
    def __init__(self, daemon: Daemon) -> None:
        self._daemon = daemon
        self._app: asyncio.Future[ASGIApp] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._app is None:
            self._app = asyncio.get_running_loop().create_future()
            self._running = asyncio.create_task(self._run(self._app))
        await (await asyncio.shield(self._app))(scope, receive, send)

    async def _run(self, ready: asyncio.Future[ASGIApp]) -> None:
        try:
            tools = await asyncio.to_thread(import_module, "ctxrouted.server.mcp_tools")
        except ImportError as error:
            ready.set_exception(error)
            return
        from mcp.server.transport_security import TransportSecuritySettings

        # Who may connect is decided before a request gets here.
        security = TransportSecuritySettings(enable_dns_rebinding_protection=False)
        server = tools.create_server(self._daemon)
        app = server.streamable_http_app(stateless_http=True, json_response=True, transport_security=security)
        async with server.session_manager.run():
            ready.set_result(app)
            await asyncio.Event().wait()
