import json
from pathlib import Path

import click

from ctxroute.cli.index import ask_index
from ctxroute.cli.shared import as_json_option, in_project


@click.command("map", epilog="Example: ctxroute map --tokens 500 payment retries")
@click.argument("query", nargs=-1)
@click.option("--tokens", default=1000, show_default=True, type=click.IntRange(20, 100_000), help="The most to print.")
@as_json_option
def map(query: tuple[str, ...], tokens: int, as_json: bool) -> None:
    """Print the most used definitions of the most central files, around QUERY if one is given."""
    reply = ask_index("/map", tokens=tokens, query=" ".join(query))
    click.echo(json.dumps(reply) if as_json else reply["map"])


@click.command(epilog="Example: ctxroute outline src/cart.py")
@click.argument("file", type=click.Path(path_type=Path))
@as_json_option
def outline(file: Path, as_json: bool) -> None:
    """Print a file's signatures with their line numbers."""
    reply = ask_index("/outline", path=in_project(file))
    click.echo(json.dumps(reply) if as_json else reply["outline"])
