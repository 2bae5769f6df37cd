import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from ctxroute.cli.shared import as_json_option, current_folder, current_place, current_root, in_project
from ctxroute.control import daemon
from ctxroute.text.wrapper import printable


@click.command(epilog="Example: ctxroute report --days 30")
@click.option("--days", default=7.0, show_default=True, type=click.FloatRange(0, min_open=True), help="How far back.")
@click.option("--all", "everywhere", is_flag=True, help="All projects, which is the default outside one.")
@as_json_option
def report(days: float, everywhere: bool, as_json: bool) -> None:
    """Show what was sent in this project, and how much of it was used."""
    daemon.require()
    everywhere = everywhere or current_place().root() is None
    figures = daemon.call("/report", daemon.request(current_folder(), days=min(days, 36500), everywhere=everywhere), 60)
    if as_json:
        click.echo(json.dumps(figures))
    else:
        click.echo("\n".join(f"{label:24}{printable(text)}" for label, text in _rows(figures)))


@click.command(epilog="Example: ctxroute history --last 3 --file src/cart.py")
@click.option("--last", default=10, show_default=True, type=click.IntRange(1), help="How many turns.")
@click.option("--file", type=click.Path(path_type=Path), help="Only turns that concern this file.")
@as_json_option
def history(last: int, file: Path | None, as_json: bool) -> None:
    """Show each recent turn's files and tiers, and what changed from the turn before."""
    daemon.require()
    reply = daemon.call("/history", daemon.request(current_root(), last=last, file=file and in_project(file)))
    if as_json:
        click.echo(json.dumps(reply))
        return
    for turn in reply["turns"]:
        when = f"{datetime.fromtimestamp(turn['at']):%Y-%m-%d %H:%M}"
        click.echo(f"{when}  {turn['tokens']:,} tokens  {printable(turn['prompt'][:80])}")
        for each in (each for each in turn["files"] if each["tier"] != "cold"):
            was = f"  (was {turn['changes'][each['path']][0]})" if each["path"] in turn["changes"] else ""
            click.echo(f"  {each['tier'].upper():4}  {each['score']:.2f}  {printable(each['path'])}{was}")
        if dropped := [path for path, (_, now) in turn["changes"].items() if now == "cold"]:
            click.echo(f"  not sent this time: {printable(', '.join(dropped))}")
    if not reply["turns"]:
        click.echo("No such turns yet.", err=True)


def _rows(figures: dict[str, Any]) -> Iterator[tuple[str, str]]:
    def counted(files: dict[str, int]) -> str:
        return ", ".join(f"{path} ({count})" for path, count in files.items()) or "none"

    yield "Prompts", f"{figures['prompts']:,}, of which {figures['answered']:,} got context"
    yield "Tokens sent", f"{figures['tokens_sent']:,} (estimated)"
    if figures["files_edited"]:
        yield (
            "Files edited",
            f"{figures['files_edited']:,}, of which {figures['edited_and_sent_percent']:.0f}% had been sent or named",
        )
    if figures["searches_before_first_edit"] is not None:
        yield "Searches before an edit", f"{figures['searches_before_first_edit']} on average"
    yield "Sent and then opened", counted(figures["best_files"])
    yield "Sent and never opened", counted(figures["worst_files"])
    if figures["prompts"]:
        yield "Routing time", "{p50} ms median, {p95} ms at the 95th percentile".format(**figures["latency_ms"])
    yield (
        "Guardrails",
        ", ".join("{plugin} {kind} {count}".format(**each) for each in figures["guardrails"]) or "no events",
    )
    for name, compared in (figures["holdout"] or {}).items():
        sides = (
            f"{compared[side]['mean']} {side} routing ({compared[side]['conversations']} conversations)"
            for side in ("with", "without")
        )
        interval = compared["difference_interval"]
        verdict = "difference {} to {}, at 95%".format(*interval) if interval else "too few for an interval"
        yield name.replace("_", " ").capitalize(), f"{', '.join(sides)}; {verdict}"
