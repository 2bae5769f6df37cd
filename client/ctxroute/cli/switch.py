import click

from ctxroute.cli.shared import current_folder, current_place
from ctxroute.config import switches
from ctxroute.repo.project import require_root

_project = click.option("--project", is_flag=True, help="For this project alone.")


@click.command(epilog="Example: ctxroute off --project")
@_project
def off(project: bool) -> None:
    """Send nothing until `ctxroute on`."""
    root = require_root(current_folder()) if project else None
    switches.off(root).set(True)
    click.echo(f"ctxroute is {switches.why_off(root)}.")


@click.command(epilog="Example: ctxroute on")
@_project
def on(project: bool) -> None:
    """Undo `ctxroute off`."""
    root = require_root(current_folder()) if project else None
    switches.off(root).set(False)
    reason = switches.why_off(current_place().root())
    click.echo(f"Done, but ctxroute is still {reason}." if reason else "ctxroute is on.")
