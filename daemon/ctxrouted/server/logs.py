"""The daemon's log: bounded, private, and redacted."""

import contextlib
import logging
from logging.handlers import RotatingFileHandler

from ctxroute.control import launch
from ctxroute.privacy.redact import redact
from ctxroute.storage import private_folder

MAX_BYTES = 1_000_000


class _Redacting(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))


def set_up(to_terminal: bool) -> None:
    handlers: list[logging.Handler] = [logging.StreamHandler()] if to_terminal else []
    with contextlib.suppress(OSError):  # a daemon that cannot log can still route
        private_folder(launch.log_path().parent)
        handlers.append(RotatingFileHandler(launch.log_path(), "a", MAX_BYTES, 1, "utf-8", errors="backslashreplace"))
    for handler in handlers:
        handler.setFormatter(_Redacting("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(handlers=handlers or [logging.NullHandler()])
    logging.getLogger("ctxrouted").setLevel(logging.INFO)
    logging.raiseExceptions = False
