import click

from ctxroute import daemon, switches
from ctxroute.cli.index import index_and_report
from ctxroute.cli.shared import current_folder, current_place, warn_of_settings
from ctxroute.install import claude
from ctxroute.install.claude_command import install_command, uninstall_command
from ctxroute.project import marked_root, require_root

_STATUS_LINE_IN = "The status line tells ctxroute your usage limits. If you have your own, it looks as before."
_STATUS_LINE_OUT = "The status line that you have was left alone, so ctxroute does not see your usage limits."


@click.command(epilog="Example: ctxroute init --project")
@click.option("--project", is_flag=True, help="Use this project's local settings instead of your own.")
@click.option("--no-statusline", is_flag=True, help="Leave the status line alone, or put it back as it was.")
def init(project: bool, no_statusline: bool) -> None:
    """Add the hooks to Claude Code, start the daemon and index this project."""
    root = require_root(current_folder()) if project else marked_root(current_folder())
    path = claude.project_settings(root) if project and root else claude.user_settings()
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
    warn_of_settings(root)
    daemon.start()
    if reason := switches.why_off(root):
        click.echo(f"ctxroute is {reason}.")
        return
    if root:
        index_and_report(root, wait_for_download=False)
    where = "this project" if project else "any project"
    click.echo(f"\nOpen Claude Code in {where}: each prompt now brings the code that it is about.")
    click.echo('To see what a prompt would get, run `ctxroute route "your prompt"` there.')


@click.command(epilog="Example: ctxroute uninstall")
@click.option("--project", is_flag=True, help="Remove only this project's hooks, and leave the daemon running.")
def uninstall(project: bool) -> None:
    """Remove the hooks from your settings and this project's, and stop the daemon."""
    root = require_root(current_folder()) if project else current_place().root()
    paths = [*([] if project else [claude.user_settings()]), *([claude.project_settings(root)] if root else [])]
    if not project and daemon.stop():
        click.echo("Stopped the daemon.")
    for path in paths:
        uninstall_command(path)
        if path.exists() and claude.uninstall(path).changed:
            click.echo(f"Removed the hooks from {path}.")
        elif path == paths[0]:
            click.echo(f"Found no hooks to remove in {path}.")
