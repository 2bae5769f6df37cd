import json
from typing import Any

import click

from ctxroute.agents.claude.hooks import MAX_PAYLOAD_BYTES
from ctxroute.agents.claude.settings import local_settings, user_settings
from ctxroute.cli.shared import as_json_option, current_place, warn_of_settings
from ctxroute.config import switches
from ctxroute.control import daemon
from ctxroute.doctor.registration import check_parts, plugin_launcher, read_layers
from ctxroute.install import claude
from ctxroute.repo.sources import ILLEGIBLE, MAX_BYTES


@click.command(epilog="Example: ctxroute status --json")
@as_json_option
def status(as_json: bool) -> None:
    """Show whether ctxroute is installed, switched on and running."""
    root = current_place().root()
    warn_of_settings(root)
    settings = [user_settings(), *([local_settings(root)] if root else [])]
    installed = [str(path) for path in settings if claude.is_installed(path)]
    layers = read_layers(root)
    installed += ["the Claude Code plugin"] if plugin_launcher(layers) else []
    for finding in filter(None, map(check_parts, layers)):
        click.echo(f"Warning: {finding.detail}. {finding.fix}", err=True)
    off = switches.why_off_in_shell(root)
    try:
        report, trouble = daemon.call("/status", seconds=3), None
    except daemon.Unavailable as error:
        report, trouble = None, str(error)
    if as_json:
        click.echo(json.dumps({"hooks": installed, "project": root and str(root), "off": off, "daemon": report}))
        return
    click.echo(f"Hooks     {', '.join(installed) or 'not installed; run `ctxroute init`'}")
    click.echo(f"Routing   {off or 'on'}")
    click.echo(f"Here      {root or 'not in a project'}")
    if report:
        show_daemon(report)
    else:
        click.echo(f"Daemon    {trouble}")


def show_daemon(report: dict[str, Any], as_json: bool = False) -> None:
    if as_json:
        click.echo(json.dumps(report))
        return
    uptime, latency = _duration(report["uptime_seconds"]), report["latency_ms"]
    click.echo(f"Daemon    {report['version']}, process {report['pid']}, up {uptime}, {report['memory_mb']} MB")
    if latency["prompts"]:
        click.echo(f"Prompts   {latency['prompts']}, median {latency['p50']} ms, p95 {latency['p95']} ms")
    if refused := report["refused_payloads"]:
        click.echo(f"Refused   {refused} hook payloads of over {MAX_PAYLOAD_BYTES // 10**6} MB")
    for name, faults in report["faulty_plugins"].items():
        click.echo(f"Plugin    {name}: {len(faults)} faults, the last: {faults[-1]}")
    for project in report["projects"]:
        progress = project["progress"]
        doing = f" ({progress['stage']}, {progress['done']:,} of {progress['total']:,})" if progress else ""
        click.echo(f"\n{project['root']}")
        click.echo(f"  {project['state']}{doing}: {project['files']:,} files, {project['spans']:,} spans")
        if large := project["files_too_large"]:
            click.echo(f"  left out: {large:,} files of over {MAX_BYTES // 10**6} MB")
        if illegible := project["illegible_files"]:
            click.echo(f"  sent only where they are ASCII: {illegible:,} files of which {ILLEGIBLE}")
        for part, reason in project["off"].items():
            click.echo(f"  without {part}: {reason}")


def _duration(seconds: float) -> str:
    size, unit = next(
        pair for pair in ((86400, "d"), (3600, "h"), (60, "min"), (1, "s")) if max(seconds, 2) >= 2 * pair[0]
    )
    return f"{seconds / size:.0f} {unit}"
