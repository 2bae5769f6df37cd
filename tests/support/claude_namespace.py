"""Run as `unshare --net python THIS CHANNEL COMMAND...`: gives COMMAND a loopback API address and nothing else.

A socket stays in the namespace where it was made, whoever holds it. So the listener is opened here and handed out
over the descriptor CHANNEL, and the mock can live in the test's own process.
"""

import fcntl
import os
import socket
import struct
import sys

SIOCSIFFLAGS = 0x8914
IFF_UP = 1


def main():
    channel, *command = sys.argv[1:]
    with socket.socket() as listener, socket.socket(fileno=int(channel)) as test:
        fcntl.ioctl(listener, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
        listener.bind(("127.0.0.1", 0))
        listener.listen()
        socket.send_fds(test, [b"."], [listener.fileno()])
        os.environ["ANTHROPIC_BASE_URL"] = f"http://127.0.0.1:{listener.getsockname()[1]}"
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
