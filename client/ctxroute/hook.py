"""The hook client: forwards the host's bytes to the daemon, and the reply back. It always exits 0."""

import posix

from ctxroute.locations import is_disabled, variable
from ctxroute.transport import FORWARDED, OK, PART_VARIABLE, exchange

TYPE_CHECKING = False  # importing it from typing would cost more than the rest of the hook
if TYPE_CHECKING:
    from collections.abc import Callable

# With the interpreter's start, a frozen daemon is given up on within one second.
PATIENCE_SECONDS = 0.7


def main() -> None:
    relay(_answer)


def relay(answer: "Callable[[bytes], bytes]") -> None:
    """Print the answer to standard input, and exit."""
    try:
        payload = b"".join(iter(lambda: posix.read(0, 1 << 20), b""))
        reply = b"" if is_disabled() else answer(payload)
        while reply:
            reply = reply[posix.write(1, reply) :]
    finally:
        # Whatever went wrong, the prompt must go ahead. This also skips the interpreter's shutdown.
        posix._exit(0)


def post(target: str, payload: bytes) -> tuple[int, bytes]:
    # In hex, because a path may hold bytes that a header may not.
    headers = (f"X-{name.replace('_', '-')}: {posix.environ.get(name.encode(), b'').hex()}\r\n" for name in FORWARDED)
    return exchange("POST", target, payload, PATIENCE_SECONDS, "".join(headers))


def _answer(payload: bytes) -> bytes:
    agent = variable("CTXROUTE_AGENT") or "claude"
    part = variable(PART_VARIABLE) or "1/1"
    try:
        status, body = post(f"/hooks/{agent}?part={part}", payload)
    except OSError:
        status, body = 0, b""
    if status == OK:
        return body
    if not part.startswith("1/"):
        return b""  # the first hook alone stands in for the daemon

    import site

    site.main()  # the hook's interpreter starts without site-packages
    from ctxroute.offline.respond import respond

    return respond(agent, payload, status, body)
