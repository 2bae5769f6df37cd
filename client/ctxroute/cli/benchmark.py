import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import click

from ctxroute.cli.shared import as_json_option, current_root


@click.command(epilog="Example: ctxroute benchmark --count 50")
@click.option(
    "--tasks", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Take the tasks from this file."
)
@click.option("--count", type=click.IntRange(1), help="How many tasks.  [default: 100 commits, or the whole file]")
@as_json_option
def benchmark(tasks: Path | None, count: int | None, as_json: bool) -> None:
    """Replay this repository's commits, and report how often the changed lines would have been sent."""
    options = [*(["--tasks", str(tasks)] if tasks else []), *(["--count", str(count)] if count else [])]
    command = [sys.executable, "-P", "-m", "ctxrouted", "benchmark", str(current_root()), *options]
    done = subprocess.run(command, stdout=subprocess.PIPE)
    if done.returncode:
        sys.exit(1)
    click.echo(done.stdout.strip() if as_json else _table(json.loads(done.stdout)))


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
{against(report["repository_tokens"], "to read the repository")}

Ranking and packing took {latency["p50"]} ms (median) and {latency["p95"]} ms (95th percentile)."""
