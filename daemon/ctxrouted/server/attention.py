"""The routes by which a program holds a conversation of its own."""

import os
import time
import uuid
from typing import Any

from fastapi import APIRouter, Request

from ctxroute.agents.events import PromptSubmitted
from ctxroute.errors import CtxrouteError
from ctxrouted.memory.activity import Access, Kind, relative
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
    event = PromptSubmitted(name="", place=body.place, session=body.session, turn=uuid.uuid4().hex, prompt=body.prompt)
    return {"context": daemon_of(request).dispatcher.respond(event).context}


@router.post("/conversation/access")
def record(body: Accessing, request: Request) -> dict[str, Any]:
    daemon, root = daemon_of(request), body.index(request).root
    if not (path := relative(os.path.join(root, body.path), root)):
        raise CtxrouteError(f"{body.path} is not a file of {root}")
    turn = daemon.dispatcher.sessions.of(body.session).turn
    daemon.memory.of(root).record(body.session, "", turn, [Access(path, body.kind)], time.time())
    return {}


@router.post("/conversation/attention")
def attention(body: InConversation, request: Request) -> dict[str, float]:
    return daemon_of(request).memory.of(body.index(request).root).attention(body.session, time.time())
