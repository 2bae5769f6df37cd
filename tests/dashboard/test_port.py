"""The loopback port's rules, over real sockets."""

import contextlib
import http.client
import json
import socket
from pathlib import Path

import pytest

from ctxroute.control import daemon, launch
from ctxrouted.server.port import MAX_CONNECTIONS
from support.sandbox import eventually
from support.shop import SHOP


def ask(port, target, body=None, **headers):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=20)) as connection:
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        method, data = ("GET", None) if body is None else ("POST", json.dumps(body))
        connection.request(method, target, data, {"Content-Type": "application/json", **headers})
        reply = connection.getresponse()
        reply.text = reply.read().decode()
        return reply


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def link(sandbox, cwd=None):
    found = json.loads(sandbox.run("ctxroute", "dashboard", "--json", cwd=cwd).stdout)
    return found["port"], found["token"]


def test_only_a_bare_status_is_public(sandbox):
    root = sandbox.indexed(SHOP)
    port, token = link(sandbox, root)
    pid, bearer = daemon.call("/health")["pid"], f"Bearer {token}"

    public = json.loads(ask(port, "/status", X_Client_Version="999").text)
    assert public.keys() == {"version", "uptime_seconds", "projects_loaded", "indexing"}
    assert str(root) in ask(port, "/status", Authorization=bearer).text

    routes = json.loads(ask(port, f"/{token}/openapi.json").text)["paths"]
    assert {"/port", "/dashboard/state", "/explain"} <= routes.keys()
    for route in {*routes, "/openapi.json", "/status/", f"/{token[:-1]}/", "//", "/%ff/"} - {"/status"}:
        for body in (None, {}):
            assert ask(port, route, body, X_Client_Version="999", Authorization="Bearer é").status == 401
    assert ask(port, "/status", {}).status == 401

    for target in ("/status", f"/{token}/"):
        assert ask(port, target, Host=f"localhost:{port}", Origin=f"http://localhost:{port}").status == 200
        assert ask(port, target, Host=f"example.invalid:{port}").status == 403
        for origin in ("null", "http://example.invalid", f"http://127.0.0.1:{port + 1}"):
            assert ask(port, target, Origin=origin).status == 403

    for route in ("/port", "/dashboard/link"):
        assert ask(port, route, {"cwd": str(root)}, Authorization=bearer).status == 403
    assert ask(port, f"/{token}/static/..%2Fport.py").status == 404
    assert "default-src 'none'" in ask(port, f"/{token}/").getheader("content-security-policy")
    assert daemon.call("/health")["pid"] == pid
    assert token not in launch.log_path().read_text()


def test_a_running_daemon_opens_moves_and_keeps_its_port(sandbox):
    first, token = link(sandbox)
    assert link(sandbox) == (first, token)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = sandbox.run("ctxrouted", "start", "--port", taken.getsockname()[1], check=False)
    assert done.returncode == 1
    assert "already in use" in done.stderr
    assert ask(first, f"/{token}/").status == 200

    second = free_port()
    assert f"127.0.0.1:{second}" in sandbox.run("ctxrouted", "start", "--port", second).stdout
    assert ask(second, f"/{token}/").status == 401
    with pytest.raises(ConnectionRefusedError):
        ask(first, "/status")


def test_the_setting_opens_a_port_and_a_taken_one_costs_nothing(sandbox):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        sandbox.write(sandbox.home, {".config/ctxroute/config.toml": f"port = {port}"})
        daemon.start()
        assert f"cannot listen on port {port}" in launch.log_path().read_text()
    daemon.stop()
    daemon.start()
    assert ask(port, "/status").status == 200


def test_idle_connections_are_bounded(sandbox):
    port, _ = link(sandbox)
    with contextlib.ExitStack() as stack:
        held = [
            stack.enter_context(socket.create_connection(("127.0.0.1", port), 20)) for _ in range(MAX_CONNECTIONS + 1)
        ]
        assert held[-1].recv(1) == b""
        assert daemon.is_answering()


def test_the_token_stays_out_of_the_browsers_arguments(sandbox):
    browser = sandbox.write(sandbox.home, {"browser": '#!/bin/sh\necho "$@" > "$HOME/opened"\n'}) / "browser"
    browser.chmod(0o700)
    url = sandbox.run("ctxroute", "dashboard", env={"BROWSER": str(browser)}).stdout.strip()
    opened = eventually((sandbox.home / "opened").read_text).strip()
    assert url.split("/")[3] not in opened
    page = Path(opened.removeprefix("file://"))
    assert url in page.read_text()
    assert page.stat().st_mode & 0o077 == 0
