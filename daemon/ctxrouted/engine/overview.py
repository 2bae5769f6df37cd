"""What a newcomer asks first: which parts a project has, and where each begins."""

import re
from collections import Counter
from collections.abc import Iterator

from ctxroute.privacy.redact import redact
from ctxroute.repo.roles import Role
from ctxroute.text.wrapper import printable
from ctxrouted.engine.view import View

MAX_PARTS = 10
MAX_SUBFOLDERS = 8
MAX_ENTRIES = 12
MAX_SPLITS = 3
PART_SHARE = 0.03  # of the source files; a smaller folder is no part unless it has a manifest

_MANIFEST = re.compile(r"(?:package\.json|pyproject\.toml|go\.mod|Cargo\.toml|pom\.xml|mix\.exs|pubspec\.yaml)$")
_HOLDS_PARTS = ("apps", "cmd", "crates", "libs", "modules", "packages", "services")
# Best first: where a program starts, its table of routes, its schema, and the top of a library.
_ENTRIES = [
    re.compile(rf"(?:^|/)(?:{names})\.\w+$", re.IGNORECASE)
    for names in (
        r"main|__main__|manage|server|program|cli|(?<!controllers/)(?<!javascript/)\w*application",
        r"routes?|router|urls|routes/(?:web|api)",
        r"(?:db|prisma)/(?:schema|structure)|(?:^|src/|js/|app/|bootstrap/)app|app/layout",
        r"src/(?:index|lib)",
    )
]
_BESIDE_SOURCE = ((Role.TEST, "Tests", "tests?|spec|__tests__|e2e"), (Role.DOC, "Docs", "docs?"))
_NO_ENTRIES = ("css", "template")


def overview(view: View) -> Iterator[list[str]]:
    """Blocks of lines, each under a heading. The later lines of a block matter less."""
    sources = list(view.files(Role.SOURCE).values())
    paths = [file.path for file in sources]
    manifests = (file.path for file in view.files(Role.CONFIG).values() if _MANIFEST.search(file.path))
    homes = {path.rpartition("/")[0] + "/" for path in manifests}
    parts = _parts(paths, homes)
    rows = [f"{part} ({_described(part, own)})" for part, own in parts.items()]
    rows += filter(None, (_elsewhere(view, *each) for each in _BESIDE_SOURCE))
    if len(rows) > 1:
        yield ["Parts, with their numbers of source files:", *(redact(printable(row)) for row in rows)]
    if entries := _entry_points([file.path for file in sources if file.language not in _NO_ENTRIES], list(parts)):
        yield ["Entry points:", *(redact(printable(path)) for path in entries)]


def _parts(paths: list[str], homes: set[str]) -> dict[str, list[str]]:
    """The largest top folders with their files. One that only holds packages gives way to those."""
    parts = _children("", paths)
    for _ in range(MAX_SPLITS):
        for folder in list(parts):
            inner = _children(folder, parts[folder])
            holds_parts = folder.split("/")[-2] in _HOLDS_PARTS or not homes.isdisjoint(inner)
            if inner and (sum(map(len, inner.values())) == len(parts[folder]) and (len(inner) == 1 or holds_parts)):
                del parts[folder]
                parts |= inner
    large = [folder for folder, own in parts.items() if folder in homes or len(own) >= PART_SHARE * len(paths)]
    return {folder: parts[folder] for folder in sorted(large, key=lambda each: (-len(parts[each]), each))[:MAX_PARTS]}


def _children(folder: str, paths: list[str]) -> dict[str, list[str]]:
    children: dict[str, list[str]] = {}
    for path in paths:
        name, slash, _ = path.removeprefix(folder).partition("/")
        if slash:
            children.setdefault(f"{folder}{name}/", []).append(path)
    return children


def _described(part: str, paths: list[str]) -> str:
    """Its size, its commonest suffixes, and its largest folders, seen through one that holds nearly all."""
    suffixes = Counter(name.rpartition(".")[2] for path in paths if "." in (name := path.rpartition("/")[2]))
    kinds = " ".join(f".{suffix}" for suffix, count in suffixes.most_common(2) if count > len(paths) / 10)
    inner = _children(part, paths)
    while largest := next((folder for folder, own in inner.items() if len(own) > 0.7 * len(paths)), None):
        if not (below := _children(largest, inner[largest])):
            break
        inner = {folder: own for folder, own in inner.items() if folder != largest} | below
    ranked = sorted(inner, key=lambda folder: (-len(inner[folder]), folder))[:MAX_SUBFOLDERS]
    folders = ", ".join(f"{folder.removeprefix(part)} {len(inner[folder])}" for folder in ranked)
    return f"{len(paths)} {kinds}".strip() + (f"; {folders}" if folders else "")


def _elsewhere(view: View, role: Role, name: str, names: str) -> str:
    """The folders that hold most files of this role."""
    pattern = re.compile(rf"(?:[^/]+/){{0,3}}?(?:{names})/")
    folders = Counter(found[0] for file in view.files(role).values() if (found := pattern.match(file.path)))
    return f"{name}: {', '.join(folder for folder, _ in folders.most_common(3))}" if folders else ""


def _entry_points(paths: list[str], parts: list[str]) -> list[str]:
    """Of each kind, the shallowest of each part."""
    entries: list[str] = []
    for pattern in _ENTRIES:
        depths: dict[str, int] = {}
        for path in sorted(filter(pattern.search, paths), key=lambda path: (path.count("/"), path)):
            part = next((part for part in parts if path.startswith(part)), "")
            depth = path.removeprefix(part).count("/")
            if depth <= min(depths.setdefault(part, depth), 2) or path.endswith(("Application.java", "Application.kt")):
                entries.append(path)
    return list(dict.fromkeys(entries))[:MAX_ENTRIES]
