"""A scripted stand-in for the Messages API, which records what Claude Code sends it."""

import json
import threading
import uuid
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

# From the instructions that Claude Code appends when it wants the conversation summarised.
COMPACTION_MARK = "<summary> block"


def call(tool, /, **arguments):
    """A tool call for a script. Claude Code really runs it."""
    return {"type": "tool_use", "name": tool, "input": arguments}


@dataclass(frozen=True)
class Request:
    kind: str  # main, subagent, compaction, or side (titles and the like)
    body: dict

    @property
    def text(self):
        """The whole conversation as the model reads it, tool results included."""
        return text_of(self.body["messages"])


def text_of(content):
    if isinstance(content, list):
        return "\n".join(text_of(part) for part in content)
    if isinstance(content, dict):
        return text_of(content.get("text") or content.get("content") or "")
    return content


class Model:
    """Answers each request with the next turn of its script, and with "Done." once that has run out.

    A turn is a string, a `call`, a list of those, or a function from the `Request` to any of them.
    `subagents` maps some text of a subagent's prompt to that subagent's script.
    """

    def __init__(self):
        self.turns = []
        self.subagents = {}
        self.summary = "The user is working on a small project."
        self.usage = {"input_tokens": 1000, "cache_creation_input_tokens": 0, "cache_read_input_tokens": 0}
        self.requests = []
        self.errors = []

    def answer(self, body):
        kind, script = self._script_for(body)
        request = Request(kind, body)
        self.requests.append(request)
        turn = script.pop(0) if script else "Done."
        if callable(turn):
            turn = self._evaluate(turn, request)
        blocks = [_block(part) for part in (turn if isinstance(turn, list) else [turn])]
        return {
            "id": _fresh_id("msg"),
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": blocks,
            "stop_reason": "tool_use" if any("input" in block for block in blocks) else "end_turn",
            "usage": {**self.usage, "output_tokens": 10},
        }

    def _script_for(self, body):
        if not body.get("tools"):
            return "side", []
        asked = [text_of(message) for message in body["messages"] if message["role"] == "user"]
        if COMPACTION_MARK in asked[-1]:
            return "compaction", [f"<summary>{self.summary}</summary>"]
        for mark, script in self.subagents.items():
            if mark in asked[0]:
                return "subagent", script
        return "main", self.turns

    def _evaluate(self, turn, request):
        # Raised on this thread, a failed assertion would only make the client retry.
        try:
            return turn(request)
        except Exception as error:
            self.errors.append(error)
            return "The script failed."


@contextmanager
def serving(model, listener):
    server = ThreadingHTTPServer(listener.getsockname(), _Endpoint, bind_and_activate=False)
    server.socket.close()
    server.socket, server.model = listener, model
    thread = threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02})
    thread.start()
    with server:
        try:
            yield
        finally:
            server.shutdown()
            thread.join()


class _Endpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        match urlsplit(self.path).path:
            case "/v1/messages":
                self._send_message(json.loads(data))
            case "/v1/messages/count_tokens":
                self._send("application/json", json.dumps({"input_tokens": len(data) // 4}))
            case _:
                self.send_error(404)

    def _send_message(self, body):
        message = self.server.model.answer(body)
        if body.get("stream"):
            events = (
                f"event: {name}\ndata: {json.dumps({'type': name, **rest})}\n\n" for name, rest in _stream(message)
            )
            self._send("text/event-stream", "".join(events))
        else:
            self._send("application/json", json.dumps(message))

    def _send(self, content_type, text):
        with suppress(ConnectionError):  # the client abandons side requests when it exits
            self.send_response(200)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def _stream(message):
    yield "message_start", {"message": {**message, "content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        if "input" in block:
            empty, delta = {"input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        else:
            empty, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
        yield "content_block_start", {"index": index, "content_block": block | empty}
        yield "content_block_delta", {"index": index, "delta": delta}
        yield "content_block_stop", {"index": index}
    yield "message_delta", {"delta": {"stop_reason": message["stop_reason"]}, "usage": message["usage"]}
    yield "message_stop", {}


def _block(part):
    return {"type": "text", "text": part} if isinstance(part, str) else {**part, "id": _fresh_id("toolu")}


def _fresh_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex}"
