import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from ctxroute.config.settings import load_settings, user_file

KEY = "made-up-key-for-the-mock"
TOKEN = "ghp_" + "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xY1zA2"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        api = self.server
        api.requests.append((str(self.headers), self.rfile.read(int(self.headers["content-length"])).decode()))
        status = api.statuses.pop(0) if api.statuses else 200
        if status == "hang":
            api.done.wait(30)
            return
        reply = {"content": [{"type": "text", "text": api.reply}]} if status == 200 else {"error": {"message": KEY}}
        body = json.dumps(reply).encode()
        self.send_response(200 if status == "garbage" else status)
        for header in ("content-type", "application/json"), ("content-length", len(body)), ("retry-after-ms", 1):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def api(sandbox):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.statuses, server.reply, server.done = [], [], "The cart lacks a key.", threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        (sandbox.home / "key").write_text(KEY + "\n")
        (sandbox.home / "key").chmod(0o600)
        server.settings = f'compression_key_file = "~/key"\ncompression_url = "http://127.0.0.1:{server.server_port}"\n'
        configure(server.settings + 'compression = "anthropic"')
        yield server
        server.done.set()
        server.shutdown()


def configure(text):
    Path(user_file()).parent.mkdir(parents=True, exist_ok=True)
    Path(user_file()).write_text(text)


def test_both_ways_are_redacted_and_bounded(desk, api, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "from-the-shell")
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "from-the-shell")
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Api-Key: from-the-shell\nAuthorization: from-the-shell")
    api.reply = f"The cart in shop/cart.py lacks {TOKEN}.\n" + "More. " * 500
    for _ in range(2):
        desk.run(output=f"using {TOKEN}\n" + desk.failure * 15)
    ((headers, body),) = api.requests
    assert KEY in headers and "from-the-shell" not in headers
    assert TOKEN not in body and len(body) < 8000 and "claude-haiku-5-5" in body
    text = desk.recall("test_total_rounds_up").text
    assert "The cart in shop/cart.py lacks [REDACTED]" in text and len(text) < 400
    (desk.root / ".ctxrouteignore").write_text("shop/")
    assert desk.texts() == []
    assert desk.book.problem is None


def test_a_rate_limit_is_retried(desk, api):
    api.statuses = [429, 429]
    desk.run()
    assert api.reply in desk.texts()[0]


@pytest.mark.parametrize(("status", "problem"), [(429, "RateLimit"), ("hang", "Timeout"), ("garbage", "failed")])
def test_the_extract_stays_when_the_model_fails(desk, api, caplog, status, problem):
    api.statuses = [status] * 3
    desk.run()
    assert "KeyError" in desk.texts()[0]
    assert problem in desk.book.problem
    assert KEY not in desk.book.problem + caplog.text


def test_nothing_is_sent_unless_the_user_asks(desk, api, sandbox):
    desk.run(is_live=False)
    configure(api.settings)
    desk.root = sandbox.write(sandbox.home / "shop", {".ctxroute.toml": 'compression = "anthropic"'})
    desk.run()
    assert load_settings(desk.root).compression == "local"
    assert desk.texts() and api.requests == [] and desk.book.problem is None


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda key: key.chmod(0o644), "chmod 600"),
        (lambda key: key.unlink(), "No such file"),
        (lambda key: key.symlink_to(key.rename(key.with_name("real"))), "regular file"),
        (lambda key: key.write_text("two words\n"), "nothing else"),
    ],
)
def test_a_bad_key_file_is_reported(desk, api, sandbox, spoil, problem):
    spoil(sandbox.home / "key")
    assert problem in desk.book.problem
    desk.run()
    assert desk.texts() and api.requests == []


def test_the_key_cannot_be_sent_in_the_clear():
    configure('compression_url = "http://localhost.example.invalid"')
    assert "compression_url must be" in load_settings().problems[0]
