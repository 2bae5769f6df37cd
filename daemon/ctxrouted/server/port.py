"""The loopback port. Every user of the machine and every web page can reach it, so it has a gate."""

import asyncio
import os
import secrets
import socket
from collections.abc import Callable
from typing import Any

import uvicorn
from starlette.datastructures import Headers
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.server import ServerState

from ctxroute.errors import CtxrouteError

ADDRESS = "127.0.0.1"
THROUGH_PORT = "ctxroute.port"  # a key in the scope of each request that passed the gate
MAX_CONNECTIONS = 64  # so that strangers cannot use up the descriptors that the hooks need

_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; "
    b"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = (
    (b"content-security-policy", _POLICY),
    (b"cache-control", b"no-store"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
)


class Port:
    """At most one is open. Each opening has a new token, as a stranger may have held the number in between."""

    def __init__(self) -> None:
        self.number = 0
        self.token = ""
        self._server: asyncio.Server | None = None
        self._state = ServerState()
        self._opening = asyncio.Lock()

    async def open(self, number: int, app: ASGIApp, public_status: Callable[[], dict[str, Any]]) -> None:
        """Listen on `number`; 0 takes any, also the one that is open. A failure leaves all as it was."""
        async with self._opening:
            if self.number and number in (0, self.number):
                return
            listener = _listen(number)
            self.close()
            self.number, self.token = listener.getsockname()[1], secrets.token_urlsafe(32)
            gate, state = _Gate(app, self.number, self.token, public_status), self._state
            # Uvicorn warns of each malformed request, with which a stranger could flush the log.
            config = uvicorn.Config(
                gate, ws="none", log_config=None, log_level="error", access_log=False, proxy_headers=False
            )
            self._server = await asyncio.get_running_loop().create_server(
                lambda: _Connection(config, state, {}), sock=listener
            )

    def close(self) -> None:
        if self._server:
            self._server.close()
        for connection in list(self._state.connections):
            connection.shutdown()
        self._server, self.number, self.token = None, 0, ""


def _listen(number: int) -> socket.socket:
    try:
        return socket.create_server((ADDRESS, number))
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        raise CtxrouteError(
            f"cannot listen on port {number}: {reason}. The daemon runs without it; "
            "choose another with `ctxrouted start --port N`"
        ) from error


class _Connection(H11Protocol):
    """On h11, which bounds the size of a request's head."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if len(self.connections) > MAX_CONNECTIONS:
            transport.abort()


class _Gate:
    """Nothing reaches the application without the token, not even a request for the status."""

    def __init__(self, app: ASGIApp, number: int, token: str, public_status: Callable[[], dict[str, Any]]) -> None:
        self._app = app
        self._token = token.encode()
        self._public_status = public_status
        names = (ADDRESS, "localhost")
        self._hosts = {f"{name}:{number}" for name in names} | set(names if number == 80 else ())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message = {**message, "headers": [*message.get("headers", ()), *_HEADERS]}
            await send(message)

        app, scope = self._admit(scope)
        await app(scope, receive, send_with_headers)

    def _admit(self, scope: Scope) -> tuple[ASGIApp, Scope]:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if host not in self._hosts or headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("Requests for another host, or from another site, are refused.\n", 403), scope
        # A browser carries the token as the path's first part. A cookie would go to every port of this host.
        first, slash, rest = scope["path"][1:].partition("/")
        if slash and self._is_token(first):
            return self._app, {**scope, THROUGH_PORT: True, "path": f"/{rest}", "raw_path": None}
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and self._is_token(given):
            return self._app, {**scope, THROUGH_PORT: True}
        if (scope["method"], scope["path"]) == ("GET", "/status"):
            return JSONResponse(self._public_status()), scope
        advice = "This needs the token. `ctxroute dashboard` prints an address that holds it.\n"
        return PlainTextResponse(advice, 401, {"www-authenticate": "Bearer"}), scope

    def _is_token(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(errors="replace"), self._token)
