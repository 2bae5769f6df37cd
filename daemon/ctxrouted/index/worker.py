"""A parsing process. A grammar that hangs or crashes on one file takes only this process with it."""

import contextlib
import os
import resource
import signal
import sys
from multiprocessing.connection import Connection

import msgspec

from ctxrouted.index.parse import parse
from ctxrouted.tuning import tune

CPU_SECONDS_PER_FILE = 5


def main() -> None:
    tune()
    os.nice(10)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    daemon = Connection(sys.stdin.fileno())
    with contextlib.suppress(EOFError, ConnectionError):  # the daemon is done with us, or gone
        daemon.send_bytes(b"ready")
        while True:
            for data, language in msgspec.msgpack.decode(daemon.recv_bytes()):
                # Unhandled, this signal ends the process even in the middle of C code.
                signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS_PER_FILE)
                daemon.send_bytes(parse(data, language).encode())
    os._exit(0)


if __name__ == "__main__":
    main()
