import json
from dataclasses import asdict
from datetime import datetime

import click

from ctxroute.cli.shared import as_json_option, current_folder, current_place, current_root
from ctxroute.config import switches
from ctxroute.control import daemon
from ctxroute.privacy.specs import visible_specs
from ctxroute.privacy.visibility import Visibility
from ctxroute.text.wrapper import printable


@click.command(epilog="Example: ctxroute specs --json")
@as_json_option
def specs(as_json: bool) -> None:
    """List this project's unfinished specs."""
    root = current_root()
    switches.require_on(root)
    found = visible_specs(Visibility(root, current_place()))
    if as_json:
        click.echo(json.dumps({"specs": [asdict(spec) for spec in found]}))
        return
    for spec in found:
        facts = filter(None, [spec.phase, spec.status, f"{len(spec.open_tasks)} open" if spec.open_tasks else ""])
        click.echo(printable(f"{datetime.fromtimestamp(spec.modified):%Y-%m-%d}  {spec.path}  ({', '.join(facts)})"))
        for task in spec.open_tasks[:1]:
            click.echo(f"{'':12}next: {printable(task)}")
    if not found:
        click.echo("No unfinished specs.", err=True)


@click.command(epilog='Example: ctxroute handoff "start with the flaky test"')
@click.argument("note", nargs=-1)
@click.option("--session", help="The conversation's id.  [default: the latest in this project]")
@as_json_option
def handoff(note: tuple[str, ...], session: str | None, as_json: bool) -> None:
    """Save and print a resume prompt, which the next conversation in this project receives."""
    current_root()
    daemon.require()
    reply = daemon.call("/handoff", daemon.request(current_folder(), session=session, note=" ".join(note)))
    click.echo(json.dumps(reply) if as_json else reply["handoff"])
