import contextlib
import html
import json
import webbrowser

import click

from ctxroute.cli.shared import current_folder, current_place, warn_of_settings
from ctxroute.config import switches
from ctxroute.control import daemon, launch
from ctxroute.errors import CtxrouteError
from ctxroute.storage import write_atomically


@click.command(epilog="Example: ctxroute dashboard --no-browser")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--json", "as_json", is_flag=True, help="Print the address, port and token for a script; open nothing.")
def dashboard(no_browser: bool, as_json: bool) -> None:
    """Open a live page that shows what each prompt was sent, and why."""
    root = current_place().root()
    warn_of_settings(root)
    daemon.require()
    if root and not switches.why_off(root):
        with contextlib.suppress(CtxrouteError):  # the page says why an index failed
            daemon.call("/index", daemon.request(root))
    link = daemon.call("/dashboard/link", daemon.request(current_folder()))
    click.echo(json.dumps(link) if as_json else link["url"])
    if not (as_json or no_browser or _open(link["url"])):
        click.echo("No browser could be started. Open that address, and keep it to yourself.", err=True)


def _open(url: str) -> bool:
    """Through a private file, because every user of the machine can read a browser's arguments."""
    path, address = launch.runtime_folder() / "dashboard.html", html.escape(url)
    page = f'<!doctype html><meta http-equiv="refresh" content="0; url={address}"><a href="{address}">ctxroute</a>'
    write_atomically(path, page.encode())
    return webbrowser.open(path.as_uri())
