"""The routes by which a program holds a conversation of its own."""

from typing import Any

from fastapi import APIRouter, Request

from ctxrouted.memory.activity import Kind
from ctxrouted.server.queries import InProject
from ctxrouted.server.state import daemon_of

router = APIRouter()


class InConversation(InProject):
    session: str


class Saying(InConversation):
    prompt: str


class Accessing(InConversation):
    path: str
    kind: Kind


@router.post("/conversation/prompt")
def say(body: Saying, request: Request) -> dict[str, str]:
    return {"context": daemon_of(request).dispatcher.say(body.place, body.session, body.prompt)}


@router.post("/conversation/access")
def record(body: Accessing, request: Request) -> dict[str, Any]:
    body.open(request).record(body.session, body.path, body.kind)
    return {}


@router.post("/conversation/attention")
def attention(body: InConversation, request: Request) -> dict[str, float]:
    return body.open(request).attention(body.session)
