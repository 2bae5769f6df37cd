import json
import sys
from datetime import date
from pathlib import Path

import click

from ctxroute.cli.shared import as_json_option, current_folder, current_place, current_root
from ctxroute.control import daemon
from ctxroute.text.wrapper import printable

INGEST_SECONDS = 600


@click.command(epilog="Example: ctxroute topics --json")
@as_json_option
def topics(as_json: bool) -> None:
    """Show which words have been linked to which files in this project."""
    current_root()
    daemon.require()
    report = daemon.call("/topics", daemon.request(current_folder()))
    if as_json:
        click.echo(json.dumps(report))
        return
    for topic in report["topics"]:
        click.echo(f"{topic['confidence']:.2f}  {date.fromtimestamp(topic['last_used'])}  {' '.join(topic['words'])}")
        click.echo(" " * 18 + ", ".join(map(printable, topic["files"])))
    if not report["topics"]:
        click.echo("Nothing learned here yet. `ctxroute ingest` learns from your past conversations.", err=True)


@click.command(epilog="Example: ctxroute ingest")
@as_json_option
def ingest(as_json: bool) -> None:
    """Learn from your existing Claude Code transcripts. Running it again changes nothing."""
    from tqdm import tqdm

    daemon.require()
    # Oldest first, because what is learned depends on the order.
    paths = sorted((current_place().agent_config / "projects").glob("*/*.jsonl"), key=_modified)
    totals = {"transcripts": len(paths), "turns": 0}
    for path in tqdm(paths, unit=" transcripts", leave=False, disable=not sys.stderr.isatty()):
        totals["turns"] += daemon.call(
            "/ingest", daemon.request(current_folder(), transcript=str(path)), INGEST_SECONDS
        )["turns"]
    click.echo(
        json.dumps(totals) if as_json else f"Read {len(paths):,} transcripts, with {totals['turns']:,} new turns."
    )


@click.command(epilog="Example: ctxroute forget --all")
@click.option("--project", is_flag=True, help="This project alone, which is the default.")
@click.option("--all", "everything", is_flag=True, help="Every project.")
def forget(project: bool, everything: bool) -> None:
    """Erase what was learned: topics, files used, notes, and the state of conversations."""
    if project and everything:
        raise click.UsageError("give --project or --all, not both")
    what = "any project" if everything else current_root()
    daemon.require()
    daemon.call("/forget", daemon.request(current_folder(), everything=everything), seconds=120)
    click.echo(f"Nothing is remembered of {what} now.")


def _modified(path: Path) -> float:
    return path.lstat().st_mtime
