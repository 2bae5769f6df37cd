"""A seat belt for shell commands and file tools: it denies destruction, and asks before what is hard to undo."""

import re
from collections.abc import Iterator
from pathlib import Path

from ctxroute.agents.events import Action, Reply, ToolCall
from ctxroute.config.settings import load_settings
from ctxroute.guard.effects import Change, Effect, effects_of
from ctxroute.guard.history import losses
from ctxroute.guard.places import is_allowed, violations_of
from ctxroute.guard.rules import Violation, reply_to
from ctxroute.text.shell import DOWNLOAD, UNREAD, Command, commands_in

MAX_EFFECTS = 2000  # each takes a few system calls

_INTERPRETER = re.compile(r"python[\d.]*|perl|ruby|node|php")


def judge(call: ToolCall, cwd: Path, root: Path | None) -> Reply | None:
    if call.action == Action.SHELL:
        violations = list(_in_script(call.text, cwd, root))
    elif call.action in (Action.EDIT, Action.WRITE) and call.path:
        violations = list(violations_of(Effect(Change.WRITE, str(call.path)), str(cwd), root))
    else:
        return None
    if not violations:
        return None
    settings = load_settings()
    standing = (
        violation
        for violation in sorted(violations, key=lambda violation: not violation.rule.denies)
        if violation.rule.name not in settings.guard_allow_rules
        and not (violation.rule.by_path and is_allowed(violation.subject, settings.guard_allow_paths))
    )
    return next(map(reply_to, standing), None)


def _in_script(script: str, cwd: Path, root: Path | None) -> Iterator[Violation]:
    commands = list(dict.fromkeys(commands_in(script, str(cwd))))
    effects = dict.fromkeys((effect, command.cwd) for command in commands for effect in effects_of(command))
    for effect, folder in list(effects)[:MAX_EFFECTS]:
        yield from violations_of(effect, folder, root)
    if len(effects) > MAX_EFFECTS or any(command.program == UNREAD for command in commands):
        yield Violation.of("unchecked")
    if any(map(_runs_download, commands)):
        yield Violation.of("run-download")
    if gits := [command for command in commands if command.program == "git"]:
        yield from losses(gits)


def _runs_download(command: Command) -> bool:
    if command.words[0] == DOWNLOAD:
        return True
    reads_code = _INTERPRETER.fullmatch(command.program) and command.words[1:2] in ((), ("-",))
    return bool(reads_code) and command.stdin == DOWNLOAD
