import click

from ctxroute.cli.index import wait_for_index
from ctxroute.cli.shared import current_folder, current_place, current_root, text_of
from ctxroute.config import switches
from ctxroute.control import daemon


@click.command(epilog='Example: ctxroute route "why does login drop the session?"')
@click.argument("prompt", nargs=-1, required=True)
def route(prompt: tuple[str, ...]) -> None:
    """Print what a new conversation would be sent for PROMPT (- reads standard input)."""
    root, text = current_root(), text_of(prompt)
    if reason := switches.why_off_in_shell(root):
        click.echo(f"Nothing would be sent: ctxroute is {reason}.", err=True)
        return
    if daemon.ensure():
        wait_for_index(root)
        context = daemon.call("/route", daemon.request(current_folder(), prompt=text))["context"]
    else:
        from ctxroute.offline.search import cold_context

        click.echo("The daemon was stopped, so this is a keyword search.", err=True)
        context = cold_context(root, current_place(), text)
    click.echo(context or "Nothing would be sent: no file is likely enough to be needed.", err=not context)
