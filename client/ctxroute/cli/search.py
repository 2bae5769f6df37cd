import json
from pathlib import Path
from typing import Any

import click

from ctxroute.cli.index import wait_for_index
from ctxroute.cli.shared import as_json_option, current_folder, current_place, current_root, text_of
from ctxroute.config import switches
from ctxroute.control import daemon
from ctxroute.text.wrapper import printable


@click.command(epilog="Example: ctxroute search --limit 3 password reset token")
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", default=10, show_default=True, type=click.IntRange(1), help="How many files to list.")
@as_json_option
def search(query: tuple[str, ...], limit: int, as_json: bool) -> None:
    """List the files and lines that best match QUERY (- reads standard input)."""
    results = _results(current_root(), text_of(query), limit)
    if as_json:
        click.echo(json.dumps({"results": results}))
        return
    for result in results:
        spans = ", ".join(f"{span['start']}-{span['end']}" for span in result["spans"])
        click.echo(f"{result['score']:5.2f}  {printable(result['path'])}  {spans}".rstrip())
    if not results:
        click.echo("No file matches.", err=True)


def _results(root: Path, text: str, limit: int) -> list[dict[str, Any]]:
    switches.require_on(root)
    if daemon.ensure():
        wait_for_index(root)
        return list(daemon.call("/search", daemon.request(current_folder(), prompt=text, limit=limit))["results"])
    from ctxroute.offline.search import cold_search
    from ctxroute.text.query import parse_query

    click.echo("The daemon was stopped, so this is a keyword search.", err=True)
    hits = cold_search(root, current_place(), parse_query(text), limit)
    total = sum(hit.score for hit in hits)
    return [
        {"path": h.path, "score": round(h.score / total, 6), "spans": [{"start": h.start, "end": h.end}]} for h in hits
    ]
