"""Claude Code's `permissions.deny` Read rules. It does not apply them to a hook's output, so ctxroute does."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ctxroute import locations, storage
from ctxroute.agents.claude.read_rules import read_regular_file, read_rules
from ctxroute.repo.patterns import Patterns, escape

MANAGED_FOLDERS = ("/etc/claude-code", "/Library/Application Support/ClaudeCode")
SETTINGS_NAMES = ("settings.json", "settings.local.json")
MAX_CACHED = 64


class _Layer(NamedTuple):
    """Rules that count from one folder: `below` leads from the root down to it, `above` from it down to the root."""

    patterns: Patterns
    below: str = ""
    above: str = ""


class DenyRules:
    def __init__(self, layers: Iterable[_Layer] = (), problems: Iterable[str] = ()) -> None:
        # Each settings file has layers of its own, so that one file's negation cannot lift another's rule.
        self._layers = tuple(layer for layer in layers if layer.patterns)
        self.problems = tuple(problems)

    def __bool__(self) -> bool:
        return bool(self._layers)

    def covers(self, relative_path: str) -> bool:
        path = _composed(relative_path)
        for patterns, below, above in self._layers:
            if path.startswith(below) and patterns.matches(above + path[len(below) :]):
                return True
        return False


class _Watch:
    """All that a set of rules was built from. Each part is noted before it is read, so no edit is missed."""

    def __init__(self) -> None:
        self._seen: dict[tuple[Callable[[str], object], str], object] = {}

    def content(self, path: str) -> str:
        self._seen.setdefault((storage.stamp, path), storage.stamp(path))
        return path

    def resolve(self, path: str) -> str:
        found = self._seen.setdefault((_identity, path), _identity(path))
        return os.path.realpath(path) if found else path

    def unchanged(self) -> bool:
        return all(look(path) == seen for (look, path), seen in self._seen.items())


_cache: dict[tuple[object, ...], tuple[_Watch, DenyRules]] = {}


def deny_rules(
    root: Path, start: Path | None, claude_config: Path, managed: tuple[str, ...] = MANAGED_FOLDERS
) -> DenyRules:
    """The rules for the project at `root`, when Claude Code was started in `start`.

    The same object comes back for as long as nothing that it was built from changes.
    """
    key = (root, start, claude_config, managed, locations.home())
    cached = _cache.get(key)
    if cached and cached[0].unchanged():
        return cached[1]
    watch = _Watch()
    rules = _build(str(root), os.path.abspath(start or root), str(claude_config), managed, watch)
    if len(_cache) >= MAX_CACHED:
        _cache.clear()
    _cache[key] = watch, rules
    return rules


def _build(root: str, start: str, claude_config: str, managed: tuple[str, ...], watch: _Watch) -> DenyRules:
    spellings = _spellings(watch.resolve(root), [root, start, locations.home()], watch)
    root, start = watch.resolve(root), watch.resolve(start)
    layers: list[_Layer] = []
    problems = []
    for path, owner in dict(_settings_files(root, start, claude_config, managed, watch)).items():
        globs, problem = read_rules(watch.content(path))
        if problem:
            problems.append(problem)
        if not globs:
            continue
        globs = tuple(_composed(glob) for glob in globs if _is_a_path(glob))
        bases = list(dict.fromkeys([root, start, owner]))
        relative = Patterns(_relative_lines(globs), ignore_case=True)
        layers += [layer for base in bases if (layer := _layer(relative, base, root))]
        absolute = Patterns(_absolute_lines(globs, bases, spellings, watch), ignore_case=True)
        layers += [_Layer(absolute, above=_composed(_as_folder(spelling)[1:])) for spelling in spellings]
    return DenyRules(layers, problems)


def _settings_files(
    root: str, start: str, claude_config: str, managed: tuple[str, ...], watch: _Watch
) -> Iterator[tuple[str, str]]:
    """Each file, and a folder besides the root and the start that its rules count from."""
    for folder in managed:
        yield f"{folder}/managed-settings.json", root
        yield from ((path, root) for path in _json_files(watch.content(f"{folder}/managed-settings.d")))
    yield f"{claude_config}/remote-settings.json", root
    for folder, owner in [*_checkouts(root, watch), (start, start)]:
        yield from ((os.path.join(folder, ".claude", name), owner) for name in SETTINGS_NAMES)
    yield from ((f"{claude_config}/{name}", root) for name in SETTINGS_NAMES)


def _json_files(folder: str) -> list[str]:
    try:
        return [f"{folder}/{name}" for name in sorted(os.listdir(folder)) if name.endswith(".json")]
    except OSError:
        return []


def _checkouts(root: str, watch: _Watch) -> Iterator[tuple[str, str]]:
    """The project, its main checkout if it is a linked worktree, and likewise each superproject."""
    yield root, root
    watch.resolve(f"{root}/.git")
    if not os.path.isfile(f"{root}/.git"):
        return
    git_folder = os.path.join(root, _pointer(watch.content(f"{root}/.git")).removeprefix("gitdir: "))
    if common := _pointer(f"{git_folder}/commondir"):
        # The main checkout's rules are about the same files, so they count from the worktree.
        yield os.path.dirname(os.path.realpath(os.path.join(git_folder, common))), root
    elif outer := next((folder for folder in Path(root).parents if os.path.lexists(folder / ".git")), None):
        yield from _checkouts(str(outer), watch)


def _pointer(path: str) -> str:
    try:
        text = (read_regular_file(path) or "").strip()
    except OSError:
        return ""
    return text if _is_a_path(text) else ""


def _spellings(root: str, known: list[str], watch: _Watch) -> list[str]:
    """The root's real path, and those that lead to it through a link among the `known` folders."""
    found = [root]
    for folder in {str(folder) for path in known for folder in (Path(path), *Path(path).parents)}:
        real = _as_folder(watch.resolve(folder))
        if _as_folder(root).startswith(real):
            found.append(os.path.normpath(_as_folder(folder) + root[len(real) :]))
    return list(dict.fromkeys(found))


def _layer(patterns: Patterns, base: str, root: str) -> _Layer | None:
    base, root = _composed(_as_folder(base)), _composed(_as_folder(root))
    if base.startswith(root):
        return _Layer(patterns, below=base[len(root) :])
    return _Layer(patterns, above=root[len(base) :]) if root.startswith(base) else None


def _relative_lines(globs: Iterable[str]) -> Iterator[str]:
    for sign, glob in _readings(globs):
        if glob.startswith(("//", "~/")) or glob == "~":
            continue
        path = os.path.normpath(glob) if glob else ""
        # Unlike git, Claude Code finds `name/**` at any depth.
        anywhere = "/" not in path.removesuffix("/**")
        ending = "/" if glob.endswith("/") else ""
        yield f"{sign}**" if path in (".", "/") else f"{sign}{'**/' if anywhere else '/'}{path.lstrip('/')}{ending}"


def _absolute_lines(globs: Iterable[str], bases: list[str], spellings: list[str], watch: _Watch) -> Iterator[str]:
    """Rules that name an absolute path, and those that reach somewhere else through a link or `..`."""
    for sign, glob in _readings(globs):
        absolute = glob.startswith(("//", "~/")) or glob == "~"
        folders = ["/" if glob.startswith("//") else locations.home()] if absolute else bases
        plain, wild = _split_at_wildcard(glob.removeprefix("~") if absolute else glob)
        for folder in folders:
            written = os.path.normpath(os.path.join(folder, plain))
            targets = {written} if absolute or (not sign and ".." in plain.split("/")) else set()
            if not sign and (real := watch.resolve(written)) != written:
                targets.add(real)
            for target in targets:
                # Most absolute rules are about other folders, and leaving them out saves compiling them.
                if any(_overlap(target, spelling) for spelling in spellings):
                    yield sign + (escape(_composed(target)).rstrip("/") + wild or "/**")


def _readings(globs: Iterable[str]) -> Iterator[tuple[str, str]]:
    for glob in globs:
        if glob.startswith("!"):
            if glob != "!":
                yield "!", glob[1:]
            continue
        yield "", glob
        if "[" in glob:
            # Whoever writes `app/[id]/**` means the folder of that name.
            yield "", re.sub(r"(?<!\\)\[", r"\\[", glob)


def _split_at_wildcard(glob: str) -> tuple[str, str]:
    names = [name for name in glob.split("/") if name]
    count = next((index for index, name in enumerate(names) if re.search(r"[*?\[\\]", name)), len(names))
    return "/".join(names[:count]), "".join(f"/{name}" for name in names[count:])


def _overlap(one: str, other: str) -> bool:
    one, other = _composed(_as_folder(one)).lower(), _composed(_as_folder(other)).lower()
    return one.startswith(other) or other.startswith(one)


def _as_folder(path: str) -> str:
    return path.rstrip("/") + "/"


def _composed(text: str) -> str:
    # macOS stores some names with their accents as separate characters.
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def _is_a_path(text: str) -> bool:
    try:
        return b"\0" not in os.fsencode(text)
    except UnicodeError:
        return False


def _identity(path: str) -> tuple[int, int] | None:
    try:
        found = os.stat(path)
    except OSError:
        return None
    return found.st_dev, found.st_ino
