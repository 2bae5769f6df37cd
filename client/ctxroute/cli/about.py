from pathlib import Path

import click

from ctxroute import __version__, locations
from ctxroute.control import launch


@click.command(epilog='Example: curl --unix-socket "$(ctxroute socket)" localhost/status')
def socket() -> None:
    """Print the path of the daemon's socket."""
    paths = (f"{folder}/{locations.SOCKET_NAME}" for folder in filter(locations.is_private, locations.socket_folders()))
    click.echo(
        next((path for path in paths if Path(path).is_socket()), None)
        or launch.runtime_folder() / locations.SOCKET_NAME
    )


@click.command(epilog="Example: ctxroute version")
def version() -> None:
    """Print the version."""
    click.echo(f"ctxroute {__version__}")
