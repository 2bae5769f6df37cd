import json

import click

from ctxroute import daemon
from ctxroute.cli.index import require_daemon, wait_for_index
from ctxroute.cli.shared import current_folder, current_root, request
from ctxroute.wrapper import printable


@click.group(epilog="Example: ctxroute docs stale")
def docs() -> None:
    """Check the project's docs."""


@docs.command(epilog="Example: ctxroute docs stale --json")
@click.option("--json", "as_json", is_flag=True, help="Print JSON for a script.")
def stale(as_json: bool) -> None:
    """List references to symbols and paths that recent commits removed."""
    root = current_root()
    require_daemon()
    wait_for_index(root)
    report = daemon.call("/docs/stale", request(current_folder()), seconds=300)
    lines = [printable(f"{dead['path']}:{dead['line']}  {dead['name']}") for dead in report["references"]]
    click.echo(json.dumps(report) if as_json else "\n".join(lines) or "No dead references.")
