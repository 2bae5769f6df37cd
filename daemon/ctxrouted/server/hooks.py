"""The route that the hook client posts to."""

import time
from dataclasses import replace

from fastapi import APIRouter, Request, Response

from ctxroute import transport
from ctxroute.agents import FORGETFUL, Adapter, adapter_for
from ctxroute.agents.claude.hooks import MAX_PAYLOAD_BYTES
from ctxroute.agents.events import Event, PromptSubmitted, Reply
from ctxrouted.server.parts import Part
from ctxrouted.server.state import Daemon, daemon_of, forwarded

router = APIRouter()


@router.post("/hooks/{agent}")
async def hook(agent: str, request: Request) -> Response:
    """Takes a hook's payload as the agent sends it, and answers with what the hook should print."""
    daemon = daemon_of(request)
    part = Part.parse(request.query_params.get("part", "1/1"))
    if int(request.headers.get("content-length", 0)) > MAX_PAYLOAD_BYTES:
        if part.number == 1:
            daemon.refused_payloads += 1
        async for _ in request.stream():  # the hook would take a closed socket for a dead daemon
            pass
        return Response()
    payload = await request.body()
    return await daemon.shared_events.fetch(payload, part, lambda: _answer(request, agent, payload, part.total))


async def _answer(request: Request, agent: str, payload: bytes, parts: int) -> list[Response]:
    """Dispatch the event, and return a response for each of its hooks."""
    began = time.perf_counter()
    daemon = daemon_of(request)
    adapter = adapter_for(agent)
    if adapter is None or (event := adapter.parse_event(payload, forwarded(request))) is None:
        return [Response() for _ in range(parts)]
    event = replace(event, deadline=float(request.headers.get("x-deadline", "inf")), parts=parts)
    reply = await daemon.queues.run(event.session, event.deadline, lambda: _respond(daemon, agent, event))
    if isinstance(event, PromptSubmitted):
        daemon.latencies.append(time.perf_counter() - began)
    return [_response(adapter, event, each) for each in reply.split(parts)]


def _response(adapter: Adapter, event: Event, reply: Reply) -> Response:
    status = transport.FORMAT_FIRST if reply.format else transport.OK
    return Response(adapter.format_reply(event, reply), status, media_type="application/json")


def _respond(daemon: Daemon, agent: str, event: Event) -> Reply:
    if agent in FORGETFUL and isinstance(event, PromptSubmitted):
        daemon.engine.memory.drop_from_window(event.session, event.agent)
    return daemon.dispatcher.respond(event)
