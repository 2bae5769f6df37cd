"""Steps that several commands take."""

import os
import sys
from pathlib import Path

import click

from ctxroute.agents.claude import hooks as claude
from ctxroute.agents.events import Place
from ctxroute.config.keywords import load_keywords
from ctxroute.config.settings import load_settings
from ctxroute.errors import CtxrouteError
from ctxroute.privacy.visibility import Visibility
from ctxroute.repo.project import require_root
from ctxroute.repo.sources import decode

as_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON for a script.")


def current_folder() -> Path:
    try:
        return Path.cwd()
    except FileNotFoundError as error:
        raise CtxrouteError("the current folder no longer exists") from error


def current_place() -> Place:
    return claude.place_of(current_folder(), os.environ)


def current_root() -> Path:
    """The project that holds the current folder, after a word about any mistakes in its settings."""
    root = require_root(current_folder())
    warn_of_settings(root)
    return root


def warn_of_settings(root: Path | None) -> None:
    own = Visibility(root, current_place()).problems + load_keywords(root).problems if root else ()
    for problem in (*load_settings(root).problems, *own):
        click.echo(f"Warning: {problem}", err=True)


def in_project(path: Path) -> str:
    """A path as it was typed, from the project's root."""
    return os.path.relpath(path.parent.resolve() / path.name, require_root(current_folder()))


def text_of(words: tuple[str, ...]) -> str:
    """A prompt given as arguments, or on standard input for `-`."""
    return decode(sys.stdin.buffer.read() if words == ("-",) else os.fsencode(" ".join(words)))
