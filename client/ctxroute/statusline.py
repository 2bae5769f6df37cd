"""The status line's client: forwards the host's bytes to the daemon, and prints its line. It never starts one."""

import posix

from ctxroute.hook import FORWARDED, PATIENCE_SECONDS, is_disabled
from ctxroute.transport import OK, exchange


def main() -> None:
    try:
        payload = b"".join(iter(lambda: posix.read(0, 1 << 20), b""))
        line = b"" if is_disabled() else _line(payload)
        while line:
            line = line[posix.write(1, line) :]
    finally:
        # Whatever went wrong, an empty line is the right thing to show.
        posix._exit(0)


def _line(payload: bytes) -> bytes:
    headers = "".join(
        f"X-{name.replace('_', '-')}: {posix.environ.get(name.encode(), b'').hex()}\r\n" for name in FORWARDED
    )
    status, body = exchange("POST", "/statusline/claude", payload, PATIENCE_SECONDS, headers)
    return body if status == OK else b""
