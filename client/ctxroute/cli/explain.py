import json
from pathlib import Path

import click

from ctxroute.cli.index import ask_index
from ctxroute.cli.shared import as_json_option, in_project, text_of
from ctxroute.text.wrapper import printable


@click.command(epilog='Example: ctxroute explain --file src/cart.py "the total is wrong"')
@click.argument("prompt", nargs=-1, required=True)
@click.option("--file", "path", type=click.Path(path_type=Path), help="Also say why this file was sent or left out.")
@as_json_option
def explain(prompt: tuple[str, ...], path: Path | None, as_json: bool) -> None:
    """Show each file's score for PROMPT, its tier, and the features behind it."""
    relative = in_project(path) if path else None
    report = ask_index("/explain", prompt=text_of(prompt), file=relative)
    if as_json:
        click.echo(json.dumps(report))
        return
    click.echo(
        f"Chance that the prompt needs code: {report['needs_code']:.0%}. Characters sent: {report['chars']:,}.\n"
    )
    for file in report["files"]:
        click.echo(f"{file['score']:5.2f}  {file['tier'].upper():4}  {printable(file['path'])}")
        click.echo(" " * 13 + ", ".join(f"{reason['feature']} {reason['effect']:+.1f}" for reason in file["reasons"]))
    if relative:
        click.echo(f"\n{printable(relative)}: {report['verdict']}.")
