"""The parts of ctxroute that work without the daemon. Every hook imports this file, so it imports nothing."""

__version__ = "0.2.0"
