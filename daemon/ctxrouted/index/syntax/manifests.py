"""The names that a project's manifests give to its own folders and files."""

import json
import posixpath
import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_TRAILING_COMMA = re.compile(r'("(?:[^"\\\n]|\\.)*")|,(?=\s*[}\]])')
_NAME = re.compile(r"(?:^|/)(?:[jt]sconfig[\w.-]*\.json|package\.json|go\.mod|Cargo\.toml)$")
_GO_MODULE = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)
_BUILT = re.compile(r"^(?:\./)?(?:dist|build|lib|out)/(?:(?:esm?|cjs|src)/)?")


class Alias(NamedTuple):
    language: str  # one of those whose imports it serves
    scope: str  # the folder whose files may use it
    pattern: str  # with slashes between its parts; a `*` at its end stands for the rest of an import
    targets: tuple[str, ...]  # from the project's root, best first; a `*` stands for that rest


def is_manifest(path: str) -> bool:
    return path.endswith((".json", ".mod", ".toml")) and bool(_NAME.search(path))


def aliases_in(path: str, text: str) -> list[Alias]:
    """None if the file is broken, as it is in the middle of an edit."""
    folder, _, name = path.rpartition("/")
    read = {"package.json": _of_package, "go.mod": _of_module, "Cargo.toml": _of_crate}.get(name, _of_compiler)
    try:
        return [alias for alias in read(folder, text) if type(alias.pattern) is str]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return []


def _of_compiler(folder: str, text: str) -> Iterator[Alias]:
    options = json.loads(_TRAILING_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text)))["compilerOptions"]
    base = posixpath.join(folder, options.get("baseUrl", "."))
    for pattern, targets in options.get("paths", {}).items():
        yield Alias("typescript", folder, pattern, _below(base, *targets))
    if "baseUrl" in options:
        yield Alias("typescript", folder, "*", _below(base, "*"))


def _of_package(folder: str, text: str) -> Iterator[Alias]:
    package = json.loads(text)
    for pattern, target in package.get("imports", {}).items():
        yield Alias("typescript", folder, pattern, _below(folder, *_sources(target)))
    if not (name := package.get("name")):
        return
    exports = package.get("exports")
    subpaths = exports if type(exports) is dict and all(key[:1] == "." for key in exports) else {".": exports}
    for subpath, target in subpaths.items():
        yield Alias("typescript", "", name + subpath[1:], _below(folder, *_sources(target)))
    entries = _sources([package.get(field) for field in ("source", "module", "main")])
    yield Alias("typescript", "", name, _below(folder, *entries, "src", "."))
    yield Alias("typescript", "", f"{name}/*", _below(folder, "src/*", "*"))


def _sources(target: Any) -> Iterator[str]:
    """The paths in a package's nested conditions. One that leads to built output also stands for its source."""
    if type(target) is str:
        yield from dict.fromkeys([_BUILT.sub("src/", target), target])
    elif type(target) in (dict, list):
        for each in target.values() if type(target) is dict else target:
            yield from _sources(each)


def _of_module(folder: str, text: str) -> Iterator[Alias]:
    for name in _GO_MODULE.findall(text)[:1]:
        yield Alias("go", "", name, _below(folder, "."))
        yield Alias("go", "", f"{name}/*", _below(folder, "*"))


def _of_crate(folder: str, text: str) -> Iterator[Alias]:
    crate = tomllib.loads(text)
    library = crate.get("lib", {})
    if name := library.get("name") or crate.get("package", {}).get("name"):
        yield from _crate("", name, posixpath.join(folder, library.get("path", "src/lib.rs")))
    for table in (crate, crate.get("workspace", {})):
        for name, source in table.get("dependencies", {}).items():
            if type(source) is dict and "path" in source:  # it may go by another name here
                yield from _crate(folder, name, posixpath.join(folder, source["path"], "src/lib.rs"))


def _crate(scope: str, name: str, first_file: str) -> Iterator[Alias]:
    name = name.replace("-", "_")
    yield Alias("rust", scope, name, _below("", first_file))
    yield Alias("rust", scope, f"{name}/*", _below(posixpath.dirname(first_file), "*", posixpath.basename(first_file)))


def _below(folder: str, *paths: str) -> tuple[str, ...]:
    return tuple(posixpath.normpath(posixpath.join(folder, path)) for path in paths)
