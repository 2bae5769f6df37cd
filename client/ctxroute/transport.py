"""One HTTP exchange with the daemon. On the hook's fast path: importing `socket` alone would double its time."""

import _socket
import posix

from ctxroute import __version__
from ctxroute.locations import SOCKET_NAME, is_private, socket_folders

OK = 200
FORMAT_FIRST = 202
OUTDATED = 426
NOT_READY = 503

# The variables of the agent's environment that the daemon needs.
FORWARDED = ("CLAUDE_PROJECT_DIR", "CLAUDE_CONFIG_DIR", "CLAUDE_PID", "CLAUDE_CODE_AUTO_COMPACT_WINDOW")

# Set by the command of a hook that is one of several for its event: "2/3" is the second of three.
PART_VARIABLE = "CTXROUTE_PART"


def exchange(method: str, target: str, body: bytes, seconds: float, headers: str = "") -> tuple[int, bytes]:
    """The reply's status and body. Raises `TimeoutError` after `seconds`, and another `OSError` if nobody answers."""
    deadline = posix.times().elapsed + seconds
    head = (
        f"{method} {target} HTTP/1.0\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        f"Content-Length: {len(body)}\r\nX-Client-Version: {__version__}\r\nX-Deadline: {deadline}\r\n{headers}\r\n"
    )
    connection = _connect(seconds)
    try:
        connection.sendall(head.encode() + body)
        return _receive(connection, deadline)
    finally:
        connection.close()


def _connect(seconds: float) -> _socket.socket:
    for folder in filter(is_private, socket_folders()):
        connection = _socket.socket(_socket.AF_UNIX)
        connection.settimeout(seconds)
        if connection.connect_ex(f"{folder}/{SOCKET_NAME}") == 0:
            return connection
        connection.close()
    raise ConnectionRefusedError("the daemon is not running")


def _receive(connection: _socket.socket, deadline: float) -> tuple[int, bytes]:
    received = b""
    while True:
        connection.settimeout(max(deadline - posix.times().elapsed, 0.001))
        chunk = connection.recv(1 << 18)
        if not chunk:
            raise ConnectionResetError("the daemon's reply was cut short")
        received += chunk
        head, complete, body = received.partition(b"\r\n\r\n")
        length = head.partition(b"content-length: ")[2].partition(b"\r")[0]
        if complete and length.isdigit() and len(body) >= int(length):
            return int(head[9:12]), body
