"""The patterns of Claude Code's Read rules, as matchers for the paths of one project."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ctxroute import locations, storage
from ctxroute.repo.patterns import Patterns, escape


class _Layer(NamedTuple):
    """Rules that count from one folder: `below` leads from the root down to it, `above` from it down to the root."""

    patterns: Patterns
    below: str = ""
    above: str = ""


class Globs:
    def __init__(self, layers: Iterable[_Layer]) -> None:
        self._layers = tuple(layer for layer in layers if layer.patterns)

    def __bool__(self) -> bool:
        return bool(self._layers)

    def covers(self, relative_path: str) -> bool:
        path = _composed(relative_path)
        for patterns, below, above in self._layers:
            if path.startswith(below) and patterns.matches(above + path[len(below) :]):
                return True
        return False


class Watch:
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


class Compiler:
    """Makes matchers for the project at `root`, when Claude Code was started in `start`."""

    def __init__(self, root: str, start: str, watch: Watch) -> None:
        self._watch = watch
        self._root = watch.resolve(root)
        self.start = watch.resolve(start)
        self._spellings = _spellings(self._root, [root, start, locations.home()], watch)

    def compile(self, given: Iterable[str], base: str, *, exactly: bool = False) -> Globs:
        """Relative patterns count from `base` and, to be safe unless `exactly`, from the root and the start too."""
        globs = tuple(_composed(glob) for glob in given if is_a_path(glob))
        bases = list(dict.fromkeys([self._watch.resolve(base), *(() if exactly else (self._root, self.start))]))
        relative = Patterns(_relative_lines(globs), ignore_case=True)
        layers = [layer for folder in bases if (layer := _layer(relative, folder, self._root))]
        absolute = Patterns(_absolute_lines(globs, bases, self._spellings, self._watch), ignore_case=True)
        layers += [_Layer(absolute, above=_composed(_as_folder(spelling)[1:])) for spelling in self._spellings]
        return Globs(layers)

    def folders(self, folders: Iterable[str]) -> Globs:
        """All that lies in these absolute folders."""
        layers = (_layer(Patterns(["**"]), self._watch.resolve(folder), self._root) for folder in folders)
        return Globs(filter(None, layers))


def _spellings(root: str, known: list[str], watch: Watch) -> list[str]:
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


def _absolute_lines(globs: Iterable[str], bases: list[str], spellings: list[str], watch: Watch) -> Iterator[str]:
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


def is_a_path(text: str) -> bool:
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
