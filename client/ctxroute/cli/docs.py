import json

import click

from ctxroute.cli.index import ask_index
from ctxroute.text.wrapper import printable


@click.group(epilog="Example: ctxroute docs stale")
def docs() -> None:
    """Check the project's docs."""


@docs.command(epilog="Example: ctxroute docs stale --json")
@click.option("--json", "as_json", is_flag=True, help="Print JSON for a script.")
def stale(as_json: bool) -> None:
    """List references to symbols and paths that recent commits removed."""
    report = ask_index("/docs/stale")
    lines = [printable(f"{dead['path']}:{dead['line']}  {dead['name']}") for dead in report["references"]]
    click.echo(json.dumps(report) if as_json else "\n".join(lines) or "No dead references.")
