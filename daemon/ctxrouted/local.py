"""One project in this process, with no daemon."""

import asyncio
import json
import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self

from starlette.types import Message

from ctxroute.api import Client
from ctxroute.control import daemon
from ctxrouted.dispatch import Dispatcher
from ctxrouted.engine.projects import Projects
from ctxrouted.memory.store import Store
from ctxrouted.server.app import create_app
from ctxrouted.server.state import Daemon


class LocalProject(Client):
    """The client's methods on an engine of its own, which shares the parse cache but keeps nothing that it learns."""

    def __init__(self, path: str | os.PathLike[str] = ".") -> None:
        super().__init__(path)
        self._projects = Projects(Store(None))
        self._app = create_app(Daemon(self._projects, Dispatcher(self._projects), lambda: None))
        self._thread = ThreadPoolExecutor(1)  # the caller's thread may be running an event loop of its own

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._thread.shutdown()
        self._projects.close()

    def _connect(self) -> None:
        pass

    def _send(self, target: str, body: dict[str, Any]) -> Any:
        return daemon.decoded(
            *self._thread.submit(asyncio.run, self._request(target, json.dumps(body).encode())).result()
        )

    async def _request(self, target: str, body: bytes) -> tuple[int, bytes]:
        sent: list[Message] = []

        async def receive() -> Message:
            return {"type": "http.request", "body": body}

        async def send(message: Message) -> None:
            sent.append(message)

        headers = [(b"content-type", b"application/json")]
        await self._app(
            {"type": "http", "method": "POST", "path": target, "query_string": b"", "headers": headers}, receive, send
        )
        return sent[0]["status"], b"".join(message.get("body", b"") for message in sent)
