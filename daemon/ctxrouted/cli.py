"""`ctxrouted`: start, stop and look at the daemon."""

import contextlib
import json
import time
from collections import deque
from pathlib import Path

import click

from ctxroute.cli.group import Commands


@click.group(cls=Commands)
def main() -> None:
    """The ctxroute daemon. Hooks start it when they need it."""


@main.command(epilog="Example: ctxrouted start")
@click.option("--foreground", is_flag=True, help="Run in this terminal, or under a service manager.")
@click.option("--port", type=click.IntRange(1, 65535), metavar="N", help="Also listen on this port of 127.0.0.1.")
def start(foreground: bool, port: int | None) -> None:
    """Start the daemon, and return once it answers."""
    from ctxroute.config import switches
    from ctxroute.config.settings import load_settings
    from ctxroute.control import daemon
    from ctxrouted.server.start import run

    if not foreground:
        click.echo("Started." if daemon.start() else "Already running.")
        if port or load_settings().port:
            opened = daemon.call("/port", {"port": port or 0})
            click.echo(f"Listening on 127.0.0.1:{opened['port']}.")
        return
    switches.stopped().set(False)
    if not run(None, foreground=True, port=port or 0):
        raise click.ClickException("the daemon is already running; `ctxrouted stop` ends it")


@main.command(epilog="Example: ctxrouted stop")
def stop() -> None:
    """Stop the daemon. Hooks will not start it again until `ctxrouted start`."""
    from ctxroute.control import daemon

    click.echo("Stopped. Hooks use keyword search until `ctxrouted start`." if daemon.stop() else "Not running.")


@main.command(epilog="Example: ctxrouted restart")
def restart() -> None:
    """Stop the daemon and start it again."""
    from ctxroute.control import daemon

    daemon.stop()
    daemon.start()
    click.echo("Restarted.")


@main.command(epilog="Example: ctxrouted status --json")
@click.option("--json", "as_json", is_flag=True, help="Print the daemon's own reply.")
def status(as_json: bool) -> None:
    """Show the daemon and its projects. Exits 1 if it is not running."""
    from ctxroute.cli.status import show_daemon
    from ctxroute.control import daemon

    show_daemon(daemon.call("/status"), as_json)


@main.command(epilog="Example: ctxrouted logs -n 20 --follow")
@click.option("-n", "--lines", default=50, show_default=True, type=click.IntRange(0), help="How many lines to show.")
@click.option("-f", "--follow", is_flag=True, help="Keep showing new lines.")
def logs(lines: int, follow: bool) -> None:
    """Show the end of the daemon's log."""
    from ctxroute.control.launch import log_path

    if not log_path().exists():
        click.echo("No log yet.", err=True)
        return
    with open(log_path(), errors="replace") as log, contextlib.suppress(KeyboardInterrupt):
        click.echo("".join(deque(log, lines)), nl=False)
        while follow:
            time.sleep(0.2)
            click.echo(log.read(), nl=False)


@main.group(epilog="Example: ctxrouted service install")
def service() -> None:
    """Have systemd or launchd run the daemon."""


@service.command(epilog="Example: ctxrouted service install")
def install() -> None:
    """Start the daemon now and at each login, and again if it fails."""
    from ctxroute.control import service

    click.echo(f"Installed {service.install()}. The daemon is running.")


@service.command(epilog="Example: ctxrouted service uninstall")
def uninstall() -> None:
    """Stop the service and remove it."""
    from ctxroute.control import service

    click.echo("Removed. Hooks start the daemon when they need it." if service.uninstall() else "No service found.")


@main.command(hidden=True)
@click.argument("root", required=False, type=Path)
@click.argument("environment", default="{}")
@click.option("--supervised", is_flag=True, help="The service manager is the caller.")
def serve(root: Path | None, environment: str, supervised: bool) -> None:
    """What a background start runs."""
    from ctxroute.agents.claude.hooks import place_of
    from ctxroute.control.service import hand_over
    from ctxrouted.server.start import run

    if supervised or not hand_over():
        run(place_of(root, json.loads(environment)) if root else None, foreground=False)


@main.command(hidden=True)
@click.argument("root", type=Path)
@click.option("--tasks", type=Path)
@click.option("--count", type=int)
@click.option("--conversations", is_flag=True)
def benchmark(root: Path, tasks: Path | None, count: int | None, conversations: bool) -> None:
    """What `ctxroute benchmark` runs."""
    from ctxrouted.tuning import tune

    tune()
    from ctxrouted.dispatch import Dispatcher
    from ctxrouted.reports.benchmark.own_conversations import score_conversations
    from ctxrouted.reports.benchmark.run import run

    if conversations:
        report = score_conversations(root, count, lambda engine: Dispatcher(engine).respond)
    else:
        report = run(root, tasks, count)
    click.echo(json.dumps(report))
