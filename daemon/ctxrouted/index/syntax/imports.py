"""Which of a project's files an import means, judged from their paths and from the aliases in manifests."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from ctxroute.text.terms import split_identifier
from ctxrouted.index.syntax.languages import LANGUAGES, Layout
from ctxrouted.index.syntax.manifests import Alias
from ctxrouted.index.syntax.modules import Matches, Modules, upwards

# On these hosts a module's name takes three segments; on others, at least two.
_FORGES = ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org", "golang.org")
_MAJOR_VERSION = re.compile(r"v\d+")


class Resolver:
    def __init__(self, paths: Iterable[str], aliases: Sequence[Alias] = ()) -> None:
        self._paths = frozenset(paths)
        self._aliases = aliases
        self._families: dict[Layout, _Family] = {}

    def resolve(self, importer: str, spec: str, language: str) -> list[str]:
        """The files that `spec`, one of `importer`'s `Syntax.imports`, means. Never the importer itself."""
        layout = LANGUAGES[language].layout
        if layout not in self._families:
            aliases = [alias for alias in self._aliases if LANGUAGES[alias.language].layout is layout]
            self._families[layout] = _Family(self._paths, layout, aliases)
        return [path for path in self._families[layout].resolve(importer, spec) if path != importer]


class _Family:
    """Resolves for the languages that share a layout."""

    def __init__(self, paths: frozenset[str], layout: Layout, aliases: list[Alias]) -> None:
        self._paths = paths
        self._layout = layout
        self._modules = Modules(paths, layout)
        self._candidates: dict[str, list[Matches]] = {}
        self._aliases = sorted(aliases, key=lambda alias: (-len(alias.scope), -len(alias.pattern.rstrip("*"))))
        self._aliased: dict[str, list[tuple[str, list[str]]]] = {}

    def resolve(self, importer: str, spec: str) -> list[str]:
        folder = importer.rpartition("/")[0]
        if self._layout.snake_case:
            spec = ".".join("_".join(split_identifier(part)) for part in spec.split("."))
        if self._aliases and spec[:1] not in "./":
            if spec not in self._aliased:
                self._aliased[spec] = list(self._by_aliases(spec))
            for scope, files in self._aliased[spec]:
                if importer.startswith(scope):
                    return files
        if spec not in self._candidates:
            if not spec or spec[0] == "/":
                return []
            separator = "/" if "/" in spec else self._layout.separator
            if spec[0] == "." and separator == ".":
                name = spec.lstrip(".")
                return self._below(posixpath.join(folder, *[".."] * (len(spec) - len(name) - 1)), name.split("."))
            parts = spec.strip("<>").partition("?")[0].split(separator)  # bundlers allow `./a.svg?raw`
            if parts[0] in (".", ".."):
                return self._below(folder, parts)
            if parts[0] in self._layout.anchors:
                return self._anchored(importer, folder, parts)
            self._candidates[spec] = self._absolute(parts, system=spec[0] == "<")
        return self._nearest(self._candidates[spec], folder, self._layout.beside and spec[0] != "<")

    def _by_aliases(self, spec: str) -> Iterator[tuple[str, list[str]]]:
        """What the import means in each scope that has an alias for it, the narrowest first."""
        name = spec.partition("?")[0].replace(self._layout.separator, "/")
        for alias in self._aliases:
            start, star, _ = alias.pattern.partition("*")
            if name.startswith(start) if star else name == start:
                found = (self._at_target(target, name[len(start) :]) for target in alias.targets)
                if files := next(filter(None, found), None):
                    yield alias.scope and f"{alias.scope}/", files

    def _at_target(self, target: str, rest: str) -> list[str]:
        if self._layout.members and target.endswith("*"):
            return self._below(target.removesuffix("*").rstrip("/"), rest.split("/"), keep=1)
        return self._at("" if target == "." else target.replace("*", rest))

    def _below(self, base: str, parts: list[str], keep: int = 0) -> list[str]:
        """The module that `parts` names from a known folder. At least `keep` of them are not members."""
        for length in range(len(parts), keep - 1, -1) if self._layout.members else (len(parts),):
            path = posixpath.normpath("/".join([base or ".", *parts[:length]]))
            if files := self._at("" if path == "." else path):
                return files
        return []

    def _at(self, path: str) -> list[str]:
        if path in self._paths and not self._layout.members:
            return [path]
        modules = self._modules
        # The last form lets `./a.js` mean `a.ts`.
        return modules.files.get(path) or modules.folders.get(path) or modules.files.get(modules.stem(path), [])

    def _anchored(self, importer: str, folder: str, parts: list[str]) -> list[str]:
        anchors = self._layout.anchors
        if anchors[parts[0]] == "root":
            return self._from_root(folder, parts[1:])
        base = self._modules.key(importer)
        if anchors[parts[0]] == "self":
            # The modules of a program's first file, such as `tests/smoke.rs`, lie beside it.
            return self._below(base, parts[1:], keep=1) or self._below(folder, parts[1:], keep=len(parts) - 1)
        return self._below(base, [".." if anchors.get(part) == "parent" else part for part in parts], keep=1)

    def _from_root(self, folder: str, parts: list[str]) -> list[str]:
        """The root is not known: it is the enclosing `src` with an index file, or the nearest folder that fits."""
        if self._layout.members:
            for above in upwards(folder):
                if above in self._modules.indexed and above.rpartition("/")[2] == "src":
                    return self._below(above, parts)
        for above in upwards(folder):
            for base in (*(posixpath.join(above, root) for root in self._modules.roots), above):
                if files := self._below(base, parts, keep=1):
                    return files
        return []

    def _absolute(self, parts: list[str], system: bool) -> list[Matches]:
        """What a top-level name could mean, most specific first. It is the same for every importer."""
        if parts[0] in self._modules.external:
            return []
        if files := self._in_workspace(parts):
            return [Matches(nearest={"": files})]
        if self._layout.separator != ".":
            parts[-1] = self._modules.stem(parts[-1])
        anywhere = self._layout.anywhere + system  # `<time.h>` is not any `time.h`
        found = []
        for start, end in self._slices(parts):
            name = "/".join(parts[start:end])
            if matches := self._modules.matches(name, 0 if start else anywhere, end >= len(parts) - 1):
                found.append(matches)
                if "" in matches.nearest:
                    break
        return found or self._top_package(parts)

    def _slices(self, parts: list[str]) -> Iterator[tuple[int, int]]:
        """The runs of segments that could be the path, without the project's name before or members after."""
        for end in range(len(parts), 0, -1) if self._layout.members else (len(parts),):
            yield 0, end
        if self._layout.prefix:
            for start in range(_shortest_prefix(parts), min(self._layout.prefix + 1, len(parts))):
                yield start, len(parts)

    def _top_package(self, parts: list[str]) -> list[Matches]:
        """The project's own name means its top folder, which by custom has a file of that name."""
        names = [part for part in parts if not _MAJOR_VERSION.fullmatch(part)]
        if not (self._layout.packages and 0 < len(names) <= min(self._layout.prefix, _shortest_prefix(parts))):
            return []
        if not any(names[-1] + suffix in self._paths for suffix in self._modules.suffixes):
            return []
        return [Matches(nearest={"": self._modules.folders.get("", [])})]

    def _in_workspace(self, parts: list[str]) -> list[str]:
        if not self._modules.workspaces:
            return []
        name, *rest = parts[1:] if parts[0].startswith("@") and len(parts) > 1 else parts
        source = self._modules.workspaces.get(name.replace("-", "_"))
        return self._below(source, rest) or self._below(source, ["..", *rest]) if source else []

    @staticmethod
    def _nearest(candidates: list[Matches], folder: str, beside: bool) -> list[str]:
        for matches in candidates:
            if len(matches.by_root) <= 1 and matches.nearest:
                return matches.nearest[""]
            for above in upwards(folder):
                if files := (beside and matches.by_root.get(above)) or matches.nearest.get(above):
                    return files
        return []


def _shortest_prefix(parts: list[str]) -> int:
    return 3 if parts[0] in _FORGES else 2 if "." in parts[0] else 1
