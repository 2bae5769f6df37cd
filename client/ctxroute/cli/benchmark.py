import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import click

from ctxroute.cli.shared import as_json_option, current_root

_SCORES = (
    ("rounds_spared", "{}%", "of the rounds that only search and read had been answered already"),
    ("balance", "{:+,}", "characters a turn: the worth of the rounds spared, less what was sent and not used"),
    ("edit_site", "{}%", "of the turns that edit an unopened file had been sent a changed line"),
    ("named", "{}%", "of the newly opened files had been named by the time of the prompt"),
    ("used", "{}%", "of what was sent is code from files that the turn opened or edited"),
    ("chars", "{:,}", "characters were sent in a turn"),
    ("idle_chars", "{:,}", "characters were sent in a turn with no search, read or edit"),
    ("sub_rounds_spared", "{}%", "of the subagents' rounds had been answered already"),
    ("sub_used", "{}%", "of what subagents were sent is code from their files"),
)


@click.command(epilog="Example: ctxroute benchmark --count 50")
@click.option(
    "--tasks", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Take the tasks from this file."
)
@click.option("--conversations", is_flag=True, help="Replay your Claude Code conversations in this project instead.")
@click.option(
    "--count", type=click.IntRange(1), help="How many tasks.  [default: 100 commits, 200 turns, or the whole file]"
)
@as_json_option
def benchmark(tasks: Path | None, conversations: bool, count: int | None, as_json: bool) -> None:
    """Replay this repository's commits or conversations, and report how often the right code would have been sent."""
    if tasks and conversations:
        raise click.UsageError("give --tasks or --conversations, not both")
    command = [sys.executable, "-P", "-m", "ctxrouted", "benchmark", str(current_root())]
    if tasks:
        command += ["--tasks", str(tasks)]
    if conversations:
        command += ["--conversations"]
    if count:
        command += ["--count", str(count)]
    done = subprocess.run(command, stdout=subprocess.PIPE)
    if done.returncode:
        sys.exit(1)
    table = _conversations_table if conversations else _table
    click.echo(done.stdout.strip() if as_json else table(json.loads(done.stdout)))


def _conversations_table(report: dict[str, Any]) -> str:
    """Lay out the scores on conversations, each with its meaning."""
    model = report["model"] or "none"
    lines = [f"Turns: {report['turns']}; conversations: {report['conversations']}; embedding model: {model}", ""]
    for name, form, meaning in _SCORES:
        value = "-" if report[name] is None else form.format(report[name])
        lines.append(f"{name:<18}{value:>8}  {meaning}")
    if report["left_out"]:
        reasons = ", ".join(f"{count} {reason}" for reason, count in report["left_out"].items())
        lines += ["", f"Turns left out: {reasons}."]
    return "\n".join(lines)


def _table(report: dict[str, Any]) -> str:
    def rates(key: str) -> str:
        return "".join(f"{rate:8.0f}%" for rate in report[key].values())

    def against(tokens: int, what: str) -> str:
        return f"{tokens:>12,}  {what}" + (f" ({tokens / sent:,.1f} times as many)" if sent else "")

    sent, latency = report["mean_tokens"], report["latency_ms"]
    counted = (
        "estimated, because tiktoken's vocabulary could not be had" if report["tokens_are_estimates"] else "cl100k"
    )
    return f"""\
{report["tasks"]} tasks; embedding model: {report["model"] or "none"}

Right file in    first 1  first 3  first 5
  ctxroute     {rates("file_at")}
  plain BM25   {rates("bm25_file_at")}

A changed line was in the text sent for {report["edit_site"]:.0f}% of the tasks. {report["silent"]:.0f}% got nothing.

Tokens per task ({counted})
{sent:>12,}  sent, in {report["mean_chars"]:,} characters
{against(report["mean_right_file_tokens"], "to read the right files whole")}

Ranking and packing took {latency["p50"]} ms (median) and {latency["p95"]} ms (95th percentile)."""
