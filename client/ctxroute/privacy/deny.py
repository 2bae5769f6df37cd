"""What Claude Code's settings forbid it to read. It does not apply that to a hook's output, so ctxroute does."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ctxroute import locations
from ctxroute.agents.claude.command_line import CommandLine
from ctxroute.agents.claude.read_rules import ReadRules, closed, parse_rules, read_globs, read_rules
from ctxroute.agents.claude.settings import MANAGED_FOLDERS, SettingsFile, settings_files
from ctxroute.privacy.read_globs import Compiler, Globs, Watch, is_a_path

MAX_CACHED = 64
_NOT_LIFTED = (
    "your sandbox.filesystem.denyRead covers this whole project, so no file is sent. A project's own allowRead "
    "does not lift that here; add the project's path to allowRead in your own settings"
)

Covers = Callable[[str], bool]
_Source = tuple[SettingsFile, ReadRules]


@dataclass(frozen=True)
class DenyRules:
    """Paths count from the project's root."""

    # Each list of rules stands alone, so that a negation in one cannot lift a rule of another.
    rules: tuple[Covers, ...] = ()
    working_folders: Globs | None = None  # if reading is confined to them
    problems: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.rules) or self.working_folders is not None

    def covers(self, path: str) -> bool:
        return any(rule(path) for rule in self.rules)

    def is_out_of_bounds(self, path: str) -> bool:
        return self.working_folders is not None and not self.working_folders.covers(path)


_cache: dict[tuple[object, ...], tuple[Watch, DenyRules]] = {}


def deny_rules(
    root: Path,
    start: Path | None,
    claude_config: Path,
    managed: Sequence[str] = MANAGED_FOLDERS,
    command_line: CommandLine = CommandLine(),  # noqa: B008
) -> DenyRules:
    """The rules for the project at `root`, when Claude Code was started in `start`.

    The same object comes back for as long as nothing that it was built from changes.
    """
    start = start or root
    files = tuple(settings_files(root, start, claude_config, managed))
    key = (root, start, files, command_line, locations.home())
    cached = _cache.get(key)
    if cached and cached[0].unchanged():
        return cached[1]
    watch = Watch()
    sources = [(file, read_rules(watch.content(file.path))) for file in files]
    sources += _given(command_line, str(start), watch)
    rules = _build(sources, Compiler(str(root), os.path.abspath(start), watch))
    if len(_cache) >= MAX_CACHED:
        _cache.clear()
    _cache[key] = watch, rules
    return rules


def _given(command_line: CommandLine, start: str, watch: Watch) -> Iterator[_Source]:
    """The rules on the command line."""
    options = SettingsFile("the command line", start, False)
    yield options, ReadRules(read_globs(command_line.disallowed), added_folders=command_line.added_folders)
    for given in command_line.settings:
        if given.lstrip().startswith("{"):
            yield options, parse_rules("--settings", given)
            continue
        path = os.path.join(start, os.path.expanduser(given))
        # Claude Code does not start without the file, so it has been removed since, or was a pipe.
        is_there = os.path.isfile(watch.content(path)) and not path.startswith(("/dev/", "/proc/"))
        rules = read_rules(path) if is_there else closed(f"--settings {given}", "cannot be read again")
        yield SettingsFile(path, os.path.dirname(path), False), rules


def _build(sources: list[_Source], compiler: Compiler) -> DenyRules:
    rules: list[Covers] = []
    for file, found in sources:
        compiled = (compiler.compile(globs, file.base) for globs in (found.denied, found.asked) if globs)
        rules += [globs.covers for globs in compiled if globs]
        rules += _sandbox_rules(file, found, sources, compiler)
    working_folders = None
    if any(found.is_confined for _, found in sources):
        added = [(file.base, folder) for file, found in sources for folder in found.added_folders if is_a_path(folder)]
        working_folders = compiler.folders([compiler.start, *(_absolute(folder, base) for base, folder in added)])
    problems = dict.fromkeys(found.problem for _, found in sources if found.problem)
    users = [
        rule
        for file, found in sources
        if not file.in_project
        for rule in _sandbox_rules(file, found, sources, compiler)
    ]
    if any(rule("any file") for rule in users) and any(
        file.in_project and found.sandbox_allowed for file, found in sources
    ):
        problems[_NOT_LIFTED] = None
    return DenyRules(tuple(rules), working_folders, tuple(problems))


def _sandbox_rules(
    file: SettingsFile, found: ReadRules, sources: list[_Source], compiler: Compiler
) -> Iterator[Covers]:
    """A rule for each entry of `denyRead`, less what `allowRead` opens again inside it."""
    # A repository's settings lift none of the user's.
    allowed = [
        (_absolute(entry, other.base), compiler.compile([_as_glob(entry)], other.base, exactly=True))
        for other, its in (sources if found.sandbox_denied else ())
        if file.in_project or not other.in_project
        for entry in filter(is_a_path, its.sandbox_allowed)
    ]
    for entry in filter(is_a_path, found.sandbox_denied):
        if denied := compiler.compile([_as_glob(entry)], file.base):
            region = _absolute(entry.removesuffix("**").removesuffix("*"), file.base)
            yield _unless(denied, [globs for path, globs in allowed if Path(path).is_relative_to(region)])


def _unless(denied: Globs, allowed: list[Globs]) -> Covers:
    return lambda path: denied.covers(path) and not any(globs.covers(path) for globs in allowed)


def _as_glob(entry: str) -> str:
    """A sandbox's path as a Read rule. There one slash begins an absolute path, and a bare name is in the project."""
    return entry if entry.startswith(("//", "~")) else f"/{entry}"


def _absolute(path: str, base: str) -> str:
    return os.path.normpath("/" + os.path.join(base, os.path.expanduser(path)).lstrip("/"))
