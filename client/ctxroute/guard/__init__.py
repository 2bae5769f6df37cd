"""A seat belt for shell commands and file tools: it denies destruction, and asks before what is hard to undo."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from ctxroute.agents.events import Action, Reply, ToolCall
from ctxroute.config.settings import load_settings
from ctxroute.guard.authorship import Authorship
from ctxroute.guard.destroyers import destructions
from ctxroute.guard.effects import Change, Effect, effects_in
from ctxroute.guard.files import file_losses
from ctxroute.guard.history import git_losses
from ctxroute.guard.places import is_allowed, violations_of
from ctxroute.guard.repository import Inquiry
from ctxroute.guard.rules import Violation, reply_to
from ctxroute.text.shell import DOWNLOAD, UNKNOWN, UNREAD, Command, commands_in

MAX_EFFECTS = 2000  # each takes a few system calls

_Effects = list[tuple[Effect, Command]]
_DELETIONS = (Change.DELETE, Change.WIPE)
_FILE_TEST = re.compile(r"(?:\[|\btest) (?:! )?-[efs] [\"']?([^\s\"';]+)")
_INTERPRETER = re.compile(r"python[\d.]*|perl|ruby|node|php")


def judge(call: ToolCall, cwd: Path, root: Path | None, own: Authorship | None = None) -> Reply | None:
    """Without `own`, nothing is known to be the conversation's own work."""
    if call.action == Action.SHELL:
        violations = list(_in_script(call.text, cwd, root, Inquiry(own or Authorship())))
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


def _in_script(script: str, cwd: Path, root: Path | None, inquiry: Inquiry) -> Iterator[Violation]:
    commands = commands_in(script, str(cwd))
    effects = list(dict.fromkeys(effects_in(commands)))
    for effect, command in effects[:MAX_EFFECTS]:
        yield from violations_of(effect, command.cwd, root)
    if len(effects) > MAX_EFFECTS or any(command.program == UNREAD for command in commands):
        yield Violation.of("unchecked")
    if any(map(_runs_download, commands)):
        yield Violation.of("run-download")
    for command in dict.fromkeys(commands):
        yield from destructions(command, script)
    try:
        yield from _losses(commands, _without_precautions(effects[:MAX_EFFECTS], commands, script), root, inquiry)
        if any(effect.change in _DELETIONS and UNKNOWN in effect.path + command.cwd for effect, command in effects):
            yield from _if_unset(script, cwd, effects, root, inquiry)
    except TimeoutError:
        yield Violation.of("unchecked")


def _losses(commands: Sequence[Command], effects: _Effects, root: Path | None, inquiry: Inquiry) -> Iterator[Violation]:
    """In the script's order, since it may save work before it deletes it."""
    by_command = defaultdict(list)
    for effect, command in effects:
        by_command[command].append(effect)
    for command in commands:
        for progress in inquiry.progress.values() if command.is_unconditional else ():
            progress.doubt()
        if command.program == "git":
            yield from filter(None, [git_losses(command, inquiry)])
        for effect in by_command.pop(command, ()):
            yield from file_losses(effect, command.cwd, root, inquiry)


def _without_precautions(effects: _Effects, commands: Sequence[Command], script: str) -> _Effects:
    """Less the overwriting of a file that the script copies, or tests for, as in `[ -f .env ] || cp example .env`."""
    copied = {word for command in commands if command.program == "cp" for word in command.words[1:-1]}
    spared = copied | set(_FILE_TEST.findall(script))
    return [pair for pair in effects if pair[0].change != Change.REPLACE or pair[0].path not in spared]


def _if_unset(script: str, cwd: Path, known: _Effects, root: Path | None, inquiry: Inquiry) -> Iterator[Violation]:
    """What the script would delete if the variables that it does not set were empty. The user's shell may set them."""
    effects = set(effects_in(commands_in(script, str(cwd), unset=""))) - set(known)
    for effect, command in sorted(effects, key=lambda pair: pair[0].path)[:MAX_EFFECTS]:
        if effect.change in _DELETIONS:
            found = chain(violations_of(effect, command.cwd, root), file_losses(effect, command.cwd, root, inquiry))
            yield from (Violation.of("unset-variable", violation.subject) for violation in found)


def _runs_download(command: Command) -> bool:
    if command.words[0] == DOWNLOAD:
        return True
    reads_code = _INTERPRETER.fullmatch(command.program) and command.words[1:2] in ((), ("-",))
    return bool(reads_code) and command.stdin == DOWNLOAD
