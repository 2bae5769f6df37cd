from pathlib import Path

import click

from ctxroute import agents
from ctxroute.agents.claude.settings import local_settings, user_settings
from ctxroute.cli.index import index_and_report
from ctxroute.cli.shared import current_folder, current_place, warn_of_settings
from ctxroute.config import switches
from ctxroute.control import daemon, service
from ctxroute.install import claude, codex, gemini, hook_entries, settings_file
from ctxroute.install.claude_command import install_command, uninstall_command
from ctxroute.repo.project import marked_root, require_root

_STATUS_LINE_IN = "The status line tells ctxroute your usage limits. If you have your own, it looks as before."
_STATUS_LINE_OUT = "The status line that you have was left alone, so ctxroute does not see your usage limits."
_OTHERS = {"codex": codex, "gemini": gemini}

_agent_option = click.option(
    "--agent", type=click.Choice(agents.NAMES), default="claude", show_default=True, help="Whose settings to change."
)


@click.command(epilog="Example: ctxroute init --project")
@click.option("--project", is_flag=True, help="Use this project's local settings instead of your own.")
@click.option("--no-statusline", is_flag=True, help="Leave the status line alone, or put it back as it was.")
@_agent_option
def init(project: bool, no_statusline: bool, agent: str) -> None:
    """Add the hooks to your agent, start the daemon and index this project."""
    _refuse_project(agent, project)
    root = require_root(current_folder()) if project else marked_root(current_folder())
    if agent in _OTHERS:
        _add_to_other(agent)
    else:
        _add_to_claude(root, project, no_statusline)
    warn_of_settings(root)
    daemon.start()
    if reason := switches.why_off(root):
        click.echo(f"ctxroute is {reason}.")
        return
    if root:
        index_and_report(root, wait_for_download=False)
    title = _OTHERS[agent].TITLE if agent in _OTHERS else "Claude Code"
    where = "this project" if project else "any project"
    click.echo(f"\nOpen {title} in {where}: each prompt now brings the code that it is about.")
    click.echo('To see what a prompt would get, run `ctxroute route "your prompt"` there.')


@click.command(epilog="Example: ctxroute uninstall")
@click.option("--project", is_flag=True, help="Remove only this project's hooks, and leave the daemon running.")
@_agent_option
def uninstall(project: bool, agent: str) -> None:
    """Remove the hooks from your settings and this project's, and stop the daemon."""
    _refuse_project(agent, project)
    if agent in _OTHERS:
        _remove_from_other(agent)
        return
    root = require_root(current_folder()) if project else current_place().root()
    paths = [*([] if project else [user_settings()]), *([local_settings(root)] if root else [])]
    if not project and service.is_installed() and service.uninstall():
        click.echo("Removed the service.")
    if not project and daemon.stop():
        click.echo("Stopped the daemon.")
    for path in paths:
        uninstall_command(path)
        if path.exists() and claude.uninstall(path).changed:
            click.echo(f"Removed the hooks from {path}.")
        elif path == paths[0]:
            click.echo(f"Found no hooks to remove in {path}.")


def _refuse_project(agent: str, project: bool) -> None:
    if project and agent in _OTHERS:
        raise click.UsageError(
            f"{_OTHERS[agent].TITLE} has no project settings that stay out of git. Leave out --project."
        )


def _add_to_claude(root: Path | None, project: bool, no_statusline: bool) -> None:
    path = local_settings(root) if project and root else user_settings()
    outcome = claude.install(path, status_line=not no_statusline)
    click.echo(f"Added the hooks to {path}." if outcome.changed else f"The hooks are already in {path}.")
    if not no_statusline:
        click.echo(_STATUS_LINE_IN if claude.has_status_line(path) else _STATUS_LINE_OUT)
    if not install_command(path, in_project=project):
        click.echo("You have a /handoff command of your own, so use `ctxroute handoff` for ours.")
    if outcome.backup:
        click.echo(f"The file as it was: {outcome.backup}")
    if outcome.warning:
        click.echo(f"Warning: {outcome.warning}", err=True)


def _add_to_other(agent: str) -> None:
    other = _OTHERS[agent]
    path = other.user_settings()
    outcome = settings_file.edit(path, lambda settings: hook_entries.with_ours(settings, other.EVENTS, agent))
    click.echo(f"Added the hooks to {path}." if outcome.changed else f"The hooks are already in {path}.")
    if outcome.backup:
        click.echo(f"The file as it was: {outcome.backup}")
    click.echo(other.ADVICE)


def _remove_from_other(agent: str) -> None:
    """The daemon is left running, since Claude Code may be using it."""
    path = _OTHERS[agent].user_settings()
    removed = settings_file.undo(path, hook_entries.without_ours).changed
    click.echo(f"Removed the hooks from {path}." if removed else f"Found no hooks to remove in {path}.")
