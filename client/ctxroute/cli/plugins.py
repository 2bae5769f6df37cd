import json
from datetime import datetime
from typing import Any

import click

from ctxroute.cli.shared import as_json_option, current_folder, current_place
from ctxroute.config import switches
from ctxroute.control import daemon
from ctxroute.errors import CtxrouteError
from ctxroute.repo.project import require_root
from ctxroute.text.wrapper import printable

_project = click.option("--project", is_flag=True, help="For this project alone.")


@click.group(epilog="Example: ctxroute plugins status guard")
def plugins() -> None:
    """List, inspect and switch the guardrails."""


@plugins.command("list", epilog="Example: ctxroute plugins list")
@as_json_option
def list_plugins(as_json: bool) -> None:
    """Show each plugin, and whether it is on here."""
    installed = _installed()
    lines = (f"{plugin['name']:13} {'off' if plugin['off'] else 'on':4} {plugin['summary']}" for plugin in installed)
    click.echo(json.dumps({"plugins": installed}) if as_json else "\n".join(lines))


@plugins.command(epilog="Example: ctxroute plugins status verifyfirst")
@click.argument("name")
@as_json_option
def status(name: str, as_json: bool) -> None:
    """Show a plugin's counts and recent events."""
    installed = {plugin["name"]: plugin for plugin in _installed()}
    if not (plugin := installed.get(name)):
        raise CtxrouteError(f"there is no plugin {name!r}; these are installed: {', '.join(installed)}")
    if as_json:
        click.echo(json.dumps(plugin))
        return
    counts = ", ".join(f"{kind} {count}" for kind, count in plugin["counts"].items()) or "none"
    click.echo(f"{name}: {plugin['off'] or 'on'}. {plugin['summary']}")
    click.echo(f"Called {plugin['calls']:,} times since the daemon started. Events: {counts}.")
    for event in plugin["recent"]:
        click.echo(
            f"{datetime.fromtimestamp(event['at']):%Y-%m-%d %H:%M}  {event['kind']:7}  {printable(event['message'])}"
        )


@plugins.command(epilog="Example: ctxroute plugins enable format --project")
@click.argument("name")
@_project
def enable(name: str, project: bool) -> None:
    """Switch a plugin on, also after faults."""
    _switch(name, True, project)


@plugins.command(epilog="Example: ctxroute plugins disable docfresh")
@click.argument("name")
@_project
def disable(name: str, project: bool) -> None:
    """Switch a plugin off."""
    _switch(name, False, project)


def _installed() -> list[dict[str, Any]]:
    daemon.require()
    return list(daemon.call("/plugins", daemon.request(current_folder()))["plugins"])


def _switch(name: str, on: bool, project: bool) -> None:
    if name == "format" and on and not project:
        raise CtxrouteError("format runs a project's own programs, so enable it with --project, in each that you trust")
    project = project or name == "format"
    if name in ("guard", "format") and switches.stopped().is_set():  # these work without the daemon
        switches.switch_plugin(name, on, require_root(current_folder()) if project else None)
        off = None if switches.plugin_is_on(name, current_place().root()) else "disabled"
    else:
        daemon.require()
        off = daemon.call("/plugins/switch", daemon.request(current_folder(), name=name, on=on, project=project))["off"]
    click.echo(f"Here {name} is {off or 'on'}.")
