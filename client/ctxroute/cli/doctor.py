import json
from dataclasses import asdict
from typing import TextIO

import click

from ctxroute.cli.shared import as_json_option
from ctxroute.install.hooks import plugin_launcher_script

_COLOURS = {"ok": "green", "warn": "yellow", "fail": "red"}


@click.command(epilog="Example: ctxroute doctor --json")
@as_json_option
@click.option("--launcher", is_flag=True, hidden=True, help="Tell the Claude Code plugin how to run the hook.")
def doctor(as_json: bool, launcher: bool) -> None:
    """Run the installed hooks and check the setup. Exits 1 if a check fails."""
    if launcher:  # a hook is waiting, hence the late imports
        click.echo(plugin_launcher_script())
        return
    from ctxroute.cli.shared import current_place
    from ctxroute.doctor.checks import examine
    from ctxroute.text.wrapper import printable

    findings, _ = examine(current_place())
    failed = any(finding.level == "fail" for finding in findings)
    if as_json:
        click.echo(json.dumps({"ok": not failed, "checks": [asdict(finding) for finding in findings]}))
    for finding in () if as_json else findings:
        level = click.style(f"{finding.level:4}", _COLOURS[finding.level])
        click.echo(f"{level}  {finding.check:10}  {printable(finding.detail)}")
        if finding.fix:
            click.echo(f"{'':18}{finding.fix}")
    raise SystemExit(int(failed))


@click.command(epilog="Example: ctxroute diagnostic --output report.json")
@click.option("-o", "--output", type=click.File("w"), default="-", help="Write to this file instead of printing.")
def diagnostic(output: TextIO) -> None:
    """Write a bug report, as JSON, that holds no secrets, prompts, code or paths."""
    from ctxroute.cli.shared import current_place
    from ctxroute.doctor.bug_report import bug_report
    from ctxroute.doctor.checks import examine

    place = current_place()
    click.echo(json.dumps(bug_report(*examine(place), place.root()), indent=2), output)
