"""A project's files under the names that one family of languages imports them by."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ctxrouted.index.syntax.languages import Layout

# Importing a huge package says little about any one of its files.
MAX_PACKAGE_FILES = 20
# Where monorepos keep their packages. Not `examples`, whose folders are named after third-party ones.
_WORKSPACE_FOLDERS = ("", "packages", "crates", "libs")


@dataclass(slots=True)
class Matches:
    """The modules whose paths end in one name. Each value is the files of a module."""

    by_root: dict[str, list[str]] = field(default_factory=dict)  # all, by the folder that the name starts in
    nearest: dict[str, list[str]] = field(default_factory=dict)  # the believable, by each folder above them


class Modules:
    def __init__(self, paths: Iterable[str], layout: Layout) -> None:
        self.layout = layout
        self.suffixes = tuple(layout.suffixes.split())
        self.roots = layout.roots.split()
        self.external = frozenset(layout.external.split())
        self._index = layout.index.split()
        self.files: dict[str, list[str]] = {}  # by path without suffix or index stem
        self.folders: defaultdict[str, list[str]] = defaultdict(list)
        self.indexed: set[str] = set()  # folders that have an index file
        self._add(paths)
        self.workspaces = self._workspaces()
        self._by_last: defaultdict[str, list[str]] = defaultdict(list)
        for key in sorted({*self.files, *self.folders}, key=lambda key: (key.count("/"), key)):
            self._by_last[self._spelled(key).rpartition("/")[2]].append(key)
        self._by_ending: dict[tuple[str, int], dict[str, list[str]]] = {}
        self._matches: dict[tuple[str, int, bool], Matches | None] = {}

    def stem(self, path: str) -> str:
        """The path without a suffix that imports may leave out."""
        return path[: len(path) - max((len(suffix) for suffix in self.suffixes if path.endswith(suffix)), default=0)]

    def key(self, path: str) -> str:
        stem = self.stem(path)
        folder, _, name = stem.rpartition("/")
        return folder if name in self._index else stem

    def matches(self, name: str, anywhere: int, folders: bool) -> Matches | None:
        """Modules that end in `name`. With `anywhere` segments or more, any root is believable."""
        memo = (name, anywhere, folders)
        if memo not in self._matches:
            keys = self._ending_in(name)
            self._matches[memo] = self._collect(keys, name, anywhere, folders) if keys else None
        return self._matches[memo]

    def _add(self, paths: Iterable[str]) -> None:
        hidden = tuple(self.layout.hidden.split())
        ranked = []
        for path in paths:
            if not self.suffixes or (path.endswith(self.suffixes) and not path.endswith(hidden)):
                stem = self.stem(path)
                name = stem.rpartition("/")[2]
                index = self._index.index(name) if name in self._index else -1
                ranked.append((index, self.suffixes.index(path[len(stem) :]) if self.suffixes else 0, path, stem))
        for index, _, path, stem in sorted(ranked):
            folder = stem.rpartition("/")[0]
            if self.layout.members or not self.layout.packages:
                self.files.setdefault(stem, [path])
            if index >= 0:
                self.files.setdefault(folder, [path])
                self.indexed.add(folder)
            if self.layout.packages and len(self.folders[folder]) < MAX_PACKAGE_FILES:
                self.folders[folder].append(path)

    def _workspaces(self) -> dict[str, str]:
        """Each package's `src` folder, by the package's name."""
        found: dict[str, str] = {}
        for folder in sorted(self.indexed) if self.layout.workspaces else ():
            *above, package, last = ["", "", *folder.split("/")]
            if last == "src" and package and above[-1] in _WORKSPACE_FOLDERS:
                found.setdefault(package.replace("-", "_"), folder)
        return found

    def _spelled(self, key: str) -> str:
        """A folder named `Shop.Billing` is two segments of a dotted import."""
        return key.replace(".", "/") if self.layout.packages and self.layout.separator == "." else key

    def _ending_in(self, name: str) -> list[str]:
        # Grouped on first use, so that a thousand modules named `utils` are scanned once, not once for each import.
        last, length = name.rpartition("/")[2], name.count("/") + 1
        if last not in self._by_last:
            return []
        if (last, length) not in self._by_ending:
            groups = self._by_ending[last, length] = {}
            for key in self._by_last[last]:
                groups.setdefault("/".join(self._spelled(key).split("/")[-length:]), []).append(key)
        return self._by_ending[last, length].get(name, [])

    def _collect(self, keys: list[str], name: str, anywhere: int, folders: bool) -> Matches:
        found = Matches()
        for key in keys:
            root = key[: -len(name)].rstrip("/")
            files = self.files.get(key) or (self.folders.get(key) if folders else None)
            if not files or self._is_sealed(root):
                continue
            found.by_root[root] = files
            # A package that nothing encloses is a top-level name wherever it lies.
            length = name.count("/") + 1 + (self.layout.sealed and key in self.indexed)
            if not root or root.rpartition("/")[2] in self.roots or 0 < anywhere <= length:
                for folder in upwards(root):
                    found.nearest.setdefault(folder, files)
        return found

    def _is_sealed(self, root: str) -> bool:
        # A stray index file in `src` or at the top does not stop people importing from there.
        return self.layout.sealed and root in self.indexed and root != "" and root not in self.roots


def upwards(folder: str) -> Iterator[str]:
    """A folder and each one above it, ending with the project's root, ""."""
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]
    yield ""
