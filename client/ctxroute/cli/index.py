import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from ctxroute.cli.shared import current_folder, current_root, warn_of_settings
from ctxroute.control import daemon
from ctxroute.repo.project import require_root

POLL_SECONDS = 0.1


@click.command(epilog="Example: ctxroute index ~/code/shop")
@click.argument("path", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
def index(path: Path | None) -> None:
    """Index a project, and return when the index matches the disk."""
    root = require_root(path or current_folder())
    warn_of_settings(root)
    daemon.require()
    index_and_report(root)


def ask_index(target: str, **fields: Any) -> Any:
    """Call the daemon about this project, once that is indexed."""
    root = current_root()
    daemon.require()
    wait_for_index(root)
    return daemon.call(target, daemon.request(current_folder(), **fields), seconds=300)


def index_and_report(root: Path, *, wait_for_download: bool = True) -> None:
    began = time.monotonic()
    project = wait_for_index(root, rescan=True, wait_for_download=wait_for_download)
    click.echo(
        f"Indexed {root}: {project['files']:,} files, {project['spans']:,} spans, {time.monotonic() - began:.1f} s."
    )
    for part, reason in project["off"].items():
        click.echo(f"Without {part}: {reason}")


def wait_for_index(root: Path, *, rescan: bool = False, wait_for_download: bool = False) -> dict[str, Any]:
    """The project's status once it is indexed. A terminal shows the progress meanwhile."""
    bar = None
    for project in _polled(root, rescan):
        if project["progress"] is None or (project["progress"]["stage"] == "downloading" and not wait_for_download):
            break
        if sys.stderr.isatty():
            from tqdm import tqdm

            bar = tqdm(unit=" files", leave=False) if bar is None else bar
            progress = project["progress"]
            bar.desc, bar.n, bar.total = progress["stage"], progress["done"], progress["total"]
            bar.refresh()
    if bar is not None:
        bar.close()
    return project


def _polled(root: Path, rescan: bool) -> Iterator[dict[str, Any]]:
    while True:
        yield daemon.call("/index", daemon.request(root, rescan=rescan, seconds=POLL_SECONDS), seconds=60)
        rescan = False
