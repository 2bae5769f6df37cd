"""The status line's client: forwards the host's bytes to the daemon, and prints its line. It never starts one."""

from ctxroute.hook import post, relay
from ctxroute.transport import OK


def main() -> None:
    relay(_line)


def _line(payload: bytes) -> bytes:
    status, body = post("/statusline/claude", payload)
    return body if status == OK else b""
