import json
from typing import Any

import click

from ctxroute.cli.shared import as_json_option, current_folder, current_root, text_of
from ctxroute.control import daemon

_limit = click.option("--limit", default=10, show_default=True, type=click.IntRange(1, 1000), help="How many to list.")


@click.group(epilog="Example: ctxroute compress search KeyError")
def compress() -> None:
    """Show the notes kept of this project's test runs, builds and errors."""


@compress.command(epilog="Example: ctxroute compress stats --json")
@as_json_option
def stats(as_json: bool) -> None:
    """Count the notes, and the output that they stand for."""
    counts = _ask("stats")
    if as_json:
        click.echo(json.dumps(counts))
        return
    click.echo(f"Notes: {counts['notes']:,} ({counts['summarised']:,} written by a model)")
    click.echo(f"Failures: {counts['failures']:,} ({counts['fixed']:,} passed later)")
    click.echo(f"Characters: {counts['output_chars']:,} of output, kept as {counts['note_chars']:,}")
    if counts["problem"]:
        click.echo(f"Warning: {counts['problem']}", err=True)


@compress.command(epilog="Example: ctxroute compress search connection refused")
@click.argument("query", nargs=-1, required=True)
@_limit
@as_json_option
def search(query: tuple[str, ...], limit: int, as_json: bool) -> None:
    """List the notes that best match QUERY (- reads standard input)."""
    _show(_ask("search", query=text_of(query), limit=limit), as_json, "No note matches.")


@compress.command(epilog="Example: ctxroute compress recent --limit 3")
@_limit
@as_json_option
def recent(limit: int, as_json: bool) -> None:
    """List the latest notes, newest first."""
    _show(_ask("recent", limit=limit), as_json, "No notes yet. They are taken as the agent runs tests and builds.")


def _ask(route: str, **fields: Any) -> dict[str, Any]:
    current_root()
    daemon.require()
    return dict(daemon.call(f"/notes/{route}", daemon.request(current_folder(), **fields)))


def _show(reply: dict[str, Any], as_json: bool, when_empty: str) -> None:
    if as_json:
        click.echo(json.dumps(reply))
    elif reply["notes"]:
        click.echo("\n\n".join(note["text"] for note in reply["notes"]))
    else:
        click.echo(when_empty, err=True)
