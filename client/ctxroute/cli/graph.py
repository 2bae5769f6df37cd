import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from ctxroute.cli.index import ask_index
from ctxroute.cli.shared import as_json_option, in_project
from ctxroute.text.wrapper import printable

_FILE = click.Path(path_type=Path)
_limit = click.option("--limit", default=20, show_default=True, type=click.IntRange(1), help="How many to list.")
_drawing = click.option("--format", "drawing", type=click.Choice(["dot", "mermaid"]), help="Print a drawing's source.")


@click.group(epilog="Example: ctxroute graph deps src/cart.py --format mermaid")
def graph() -> None:
    """Ask which files depend on which."""


@graph.command(epilog="Example: ctxroute graph stats")
@as_json_option
def stats(as_json: bool) -> None:
    """Count files, dependencies, and tangles of files that depend on each other."""
    reply = ask_index("/graph", question="stats")
    _show(reply, as_json, None, (f"{value:8,}  {name.replace('_', ' ')}" for name, value in reply.items()))


@graph.command(epilog="Example: ctxroute graph rank --limit 5")
@_limit
@as_json_option
def rank(limit: int, as_json: bool) -> None:
    """List the most central files, by PageRank."""
    reply = ask_index("/graph", question="rank", limit=limit)
    _show(reply, as_json, None, (f"{file['score']:.4f}  {file['path']}" for file in reply["files"]))


@graph.command(epilog="Example: ctxroute graph deps src/cart.py")
@click.argument("file", type=_FILE)
@_drawing
@as_json_option
def deps(file: Path, drawing: str | None, as_json: bool) -> None:
    """List what FILE uses, and what uses it."""
    reply = ask_index("/graph", question="deps", paths=[in_project(file)])
    _show(
        reply,
        as_json,
        drawing,
        (f"{side.replace('_', ' '):8} {path}" for side in ("uses", "used_by") for path in reply[side]),
    )


@graph.command(epilog="Example: ctxroute graph callers apply_discount")
@click.argument("symbol")
@click.option(
    "--limit",
    default=2000,
    show_default=True,
    type=click.IntRange(1, 100_000),
    help="How many lines to show the text of. The others get their place alone.",
)
@as_json_option
def callers(symbol: str, limit: int, as_json: bool) -> None:
    """List every line that has SYMBOL as a whole word, but for its definitions. Calls come first."""
    reply = ask_index("/references", symbol=symbol, limit=limit)
    uses = [each for each in reply.pop("references") if each["kind"] == "use"]
    rows = (f"{use['path']}:{use['line']}  {use['text']}".rstrip() for use in uses)
    _show({"callers": uses, **reply}, as_json, None, rows)
    if not as_json:
        click.echo(reply["summary"], err=True)


@graph.command(epilog="Example: ctxroute graph path src/app.py src/db.py")
@click.argument("start", type=_FILE)
@click.argument("end", type=_FILE)
@_drawing
@as_json_option
def path(start: Path, end: Path, drawing: str | None, as_json: bool) -> None:
    """Show the shortest chain by which START depends on END. Exits 1 if there is none."""
    reply = ask_index("/graph", question="path", paths=[in_project(start), in_project(end)])
    _show(reply, as_json, drawing, [" -> ".join(reply["path"])])


@graph.command(epilog="Example: ctxroute graph cycles")
@_limit
@_drawing
@as_json_option
def cycles(limit: int, drawing: str | None, as_json: bool) -> None:
    """Show one cycle from each tangle of files."""
    reply = ask_index("/graph", question="cycles", limit=limit)
    _show(reply, as_json, drawing, (" -> ".join([*cycle, cycle[0]]) for cycle in reply["cycles"]))


@graph.command(epilog="Example: ctxroute graph export | dot -Tsvg > graph.svg")
@_drawing
@as_json_option
def export(drawing: str | None, as_json: bool) -> None:
    """Print the whole graph, as DOT unless told otherwise."""
    _show(ask_index("/graph", question="export"), as_json, drawing or "dot", [])


def _show(reply: dict[str, Any], as_json: bool, drawing: str | None, lines: Iterable[str]) -> None:
    if as_json:
        click.echo(json.dumps(reply))
    elif drawing:
        click.echo("\n".join((_dot if drawing == "dot" else _mermaid)(reply["edges"])))
    else:
        text = "\n".join(map(printable, lines))
        click.echo(text or "None found.", err=not text)


def _dot(edges: list[list[str]]) -> list[str]:
    rows = (" -> ".join(json.dumps(printable(name), ensure_ascii=False) for name in edge) for edge in edges)
    return ["digraph files {", *(f"  {row};" for row in rows), "}"]


def _mermaid(edges: list[list[str]]) -> list[str]:
    numbers = {name: number for number, name in enumerate(dict.fromkeys(name for edge in edges for name in edge))}
    labels = {name: "".join(c if c.isalnum() or c in "/._- " else f"#{ord(c)};" for c in name) for name in numbers}
    nodes = [f'  n{number}["{labels[name]}"]' for name, number in numbers.items()]
    return ["flowchart LR", *nodes, *(f"  n{numbers[start]} --> n{numbers[end]}" for start, end in edges)]
