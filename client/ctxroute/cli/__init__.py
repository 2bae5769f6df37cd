"""`ctxroute`: a file per command. Commands only translate; the daemon and the library do the work."""

import click

from ctxroute import __version__
from ctxroute.cli.group import Commands

_MODULES = {
    "init": "init",
    "uninstall": "init",
    "status": "status",
    "index": "index",
    "route": "route",
    "search": "search",
    "explain": "explain",
    "benchmark": "benchmark",
    "topics": "memory",
    "ingest": "memory",
    "forget": "memory",
    "compress": "compress",
    "plugins": "plugins",
    "docs": "docs",
    "specs": "continuity",
    "handoff": "continuity",
    "doctor": "doctor",
    "diagnostic": "doctor",
    "dashboard": "dashboard",
    "report": "report",
    "history": "report",
    "map": "code",
    "outline": "code",
    "graph": "graph",
    "mcp": "mcp",
    "on": "switch",
    "off": "switch",
    "socket": "about",
    "version": "about",
}


@click.group(cls=Commands, modules=_MODULES)
@click.version_option(__version__, message="ctxroute %(version)s")
def main() -> None:
    """Gives Claude Code the right code before it starts searching. Begin with `ctxroute init`."""
