"""Running the formatter that a project configures, on one edited file. Layout only: no linter's fixes."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from ctxroute.agents.events import Action, ToolFinished
from ctxroute.repo.sources import read_regular, read_text
from ctxroute.storage import write_atomically

SECONDS = 4  # for each of the two runs

_WEB = ".js .jsx .mjs .cjs .ts .tsx .mts .cts .json .jsonc .css"
_PROJECT_PROGRAMS = (".venv/bin", "venv/bin", "node_modules/.bin")


@dataclass(frozen=True)
class Formatter:
    suffixes: str
    signs: dict[str, str]  # a file name's pattern, and text that the file must hold
    command: str  # reads the content on standard input


FORMATTERS = (
    Formatter(".py .pyi", {"pyproject.toml": "[tool.black]"}, "black --quiet --stdin-filename {path} -"),
    Formatter(
        ".py .pyi",
        {"pyproject.toml": "[tool.ruff", "ruff.toml": "", ".ruff.toml": ""},
        "ruff format --quiet --no-cache --force-exclude --stdin-filename {path}",
    ),
    Formatter(_WEB, {"biome.json*": ""}, "biome format --stdin-file-path {path}"),
    Formatter(
        f"{_WEB} .scss .less .vue .html .md .yaml .yml",
        {".prettierrc*": "", "prettier.config.*": "", "package.json": '"prettier"'},
        "prettier --stdin-filepath {path}",
    ),
    Formatter(".go", {"go.mod": ""}, "gofmt"),
    Formatter(".rs", {"Cargo.toml": ""}, "rustfmt --edition {edition}"),
)


def format_edited(event: ToolFinished, root: Path) -> None:
    """A file that was not formatted before is left alone, or the edit would drown in unrelated changes."""
    call, before = event.call, event.result.before
    if not call.path or event.result.failed or call.action not in (Action.EDIT, Action.WRITE):
        return
    path = call.path.resolve()
    content = read_regular(str(path))
    if not (content and path.is_relative_to(root) and (command := _command_for(path, root))):
        return
    if before is None and call.action == Action.EDIT:
        return
    if before and _run(command, path, old := before.encode(errors="replace")) != old:
        return
    formatted = _run(command, path, content)
    if formatted and formatted != content and read_regular(str(path)) == content:
        write_atomically(path, formatted, path.stat().st_mode & 0o7777)


def _command_for(path: Path, root: Path) -> list[str] | None:
    """By the nearest configuration."""
    folders = [folder for folder in path.parents if folder.is_relative_to(root)]
    for folder in folders:
        for formatter in FORMATTERS:
            if path.suffix in formatter.suffixes.split() and _is_configured(formatter, folder):
                name, *options = formatter.command.split()
                own = [str(each / programs) for each in folders for programs in _PROJECT_PROGRAMS]
                program = shutil.which(name, path=os.pathsep.join([*own, os.environ.get("PATH", "")]))
                return (
                    [program, *(o.format(path=path, edition=_edition(folders)) for o in options)] if program else None
                )
    return None


def _is_configured(formatter: Formatter, folder: Path) -> bool:
    return any(text in read_text(file) for pattern, text in formatter.signs.items() for file in folder.glob(pattern))


def _edition(folders: list[Path]) -> str:
    found = (re.search(r'^edition *= *"(\d{4})"', read_text(folder / "Cargo.toml"), re.MULTILINE) for folder in folders)
    return next((match[1] for match in found if match), "2015")


def _run(command: list[str], path: Path, content: bytes) -> bytes | None:
    try:
        done = subprocess.run(command, input=content, capture_output=True, cwd=path.parent, timeout=SECONDS)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout
