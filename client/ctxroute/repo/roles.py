"""What a path says about its file: whether it is worth indexing, and what part it plays."""

import re
from enum import IntEnum
from functools import lru_cache

from ctxroute.repo.file_types import Content, file_type
from ctxroute.repo.locales import locale_of


class Role(IntEnum):
    SOURCE = 0
    TEST = 1
    DOC = 2
    CONFIG = 3
    DATA = 4
    EXAMPLE = 5
    VENDORED = 6
    CHANGELOG = 7
    MIGRATION = 8  # one step of a schema's past


DEPENDENCY_FOLDERS = frozenset(
    """node_modules bower_components site-packages __pycache__ .venv .tox .nox .mypy_cache .pytest_cache .ruff_cache
    .next .nuxt .gradle .terraform .yarn""".split()
)
OUTPUT_FOLDERS = DEPENDENCY_FOLDERS | {"build", "dist", "target", "venv"}
_NOISE_ENDINGS = (
    *("-lock.json", "-lock.yaml", ".lock.json", "npm-shrinkwrap.json", "go.sum", "go.work.sum", "package.resolved"),
    *(".min.js", ".min.mjs", ".min.css", ".bundle.js", "_pb2.py", "_pb2_grpc.py", ".pb.go", ".pb.cc", ".pb.h"),
)
_TEST_FOLDERS = frozenset("test tests testing __tests__ __mocks__ spec e2e testdata fixtures".split())
_TEST_NAME = re.compile(r"^(tests?[_.]|conftest\.)|[_.-](test|tests|spec|test-d)\.|(Tests?|Spec|IT)\.")
_CHANGELOG = re.compile(r"change_?log|changes|history|news|releases?([-_]?notes)?|whats_?new")
_FOLDER_ROLES = {
    Role.VENDORED: frozenset("vendor vendored _vendor third_party third-party extern externals".split()),
    Role.EXAMPLE: frozenset("example examples samples demo demos tutorials benchmarks benches bench".split()),
    Role.DOC: frozenset("doc docs".split()),
}
_SOURCE_FOLDER_ABOVE_DIST = re.compile(r"(?:^|/)(?:src|source|lib)/(?:.*/)?dist(?:/|$)")
_MIGRATION = re.compile(
    r"(?:^|/)(?:\w*migrat(?:e|ions?)|alembic|drizzle)/(?:.*/)?"
    r"(?:v\d[\d._]*_|\d\d[^/]*[_-]|[0-9a-f]{12}_|\d{8})[^/]*(?:/[^/]+)?$"
)
# Below these, folders spell a package's name (com/example), which says nothing of the file's role.
_PACKAGE_ROOTS = re.compile(r"(?<=src/main/)(java|kotlin|scala)/.*")


def is_noise(path: str) -> bool:
    """Whether the name marks a binary, a lock file, installed dependencies or built output."""
    folder, _, name = path.lower().rpartition("/")
    return (
        file_type(name).content == Content.NOISE
        or name.endswith(_NOISE_ENDINGS)
        or not DEPENDENCY_FOLDERS.isdisjoint(_folders(folder))
        or (_is_built(folder) and name.endswith((".js", ".mjs", ".cjs", ".css", ".d.ts")))
    )


def role_of(path: str, is_code: bool = False) -> Role:
    """`is_code` is for a file whose name does not show that it is."""
    folder, _, name = path.rpartition("/")
    stem, _, suffix = name.lower().rpartition(".")
    folders = _folders(folder.lower())
    content = Content.CODE if is_code else file_type(name).content
    is_code = content == Content.CODE
    if not is_code and any(_CHANGELOG.fullmatch(part) for part in (stem or suffix, *folders)):
        return Role.CHANGELOG
    if content == Content.DATA:
        return Role.DATA
    is_doc = content == Content.PROSE and not stem.startswith(("requirements", "cmakelists"))
    if is_doc and (suffix != "txt" or folders.isdisjoint(_TEST_FOLDERS) or not folders.isdisjoint({"doc", "docs"})):
        return Role.DOC
    if (is_code and _TEST_NAME.search(name)) or not folders.isdisjoint(_TEST_FOLDERS):
        return Role.TEST
    for role, names in _FOLDER_ROLES.items():
        if not folders.isdisjoint(names):
            return role
    if _may_hold_migrations(folder) and _MIGRATION.search(path.lower()):
        return Role.MIGRATION
    if locale := locale_of(path):
        return Role.CONFIG if locale == "en" else Role.DATA
    return Role.SOURCE if is_code else Role.CONFIG


@lru_cache(maxsize=1024)
def _may_hold_migrations(folder: str) -> bool:
    return any(word in folder.lower() for word in ("migrat", "alembic", "drizzle"))


def _is_built(folder: str) -> bool:
    """A `dist` among the sources is one of them."""
    return "dist" in _folders(folder) and not _SOURCE_FOLDER_ABOVE_DIST.search(folder)


@lru_cache(maxsize=1024)
def _folders(folder: str) -> frozenset[str]:
    return frozenset(_PACKAGE_ROOTS.sub("", folder).split("/"))
