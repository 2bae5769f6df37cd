"""What both programs share: the platform check, and turning errors into messages."""

import sys
from importlib import import_module
from typing import Any

import click

from ctxroute.errors import CtxrouteError

WINDOWS = (
    "ctxroute needs Unix sockets and file locks, so it does not run on Windows itself. "
    "Install it, and Claude Code, inside WSL: https://learn.microsoft.com/windows/wsl/install"
)


class Commands(click.Group):
    """`modules` maps a command to the module that defines it, which is imported only when it is needed."""

    def __init__(self, *args: Any, modules: dict[str, str] | None = None, **options: Any) -> None:
        super().__init__(*args, **options)
        self.context_settings["help_option_names"] = ["-h", "--help"]
        self._modules = modules or {}

    def main(self, *args: Any, **options: Any) -> Any:
        if sys.platform == "win32":
            sys.exit(WINDOWS)
        for stream in (sys.stdout, sys.stderr):  # a file's name may not be valid in the terminal's encoding
            stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
        return super().main(*args, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self._modules, *self.commands]

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in self._modules:
            return super().get_command(ctx, name)
        command: click.Command = getattr(import_module(f"ctxroute.cli.{self._modules[name]}"), name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on this
        except (CtxrouteError, OSError) as error:
            raise click.ClickException(str(error)) from error
