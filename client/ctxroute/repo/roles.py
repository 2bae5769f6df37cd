"""What a path says about its file: whether it is worth indexing, and what part it plays."""

import re
from enum import IntEnum
from functools import lru_cache

from ctxroute.repo.file_types import Content, file_type


class Role(IntEnum):
    SOURCE = 0
    TEST = 1
    DOC = 2
    CONFIG = 3
    DATA = 4
    EXAMPLE = 5
    VENDORED = 6
    CHANGELOG = 7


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
# Below these, folders spell a package's name (com/example), which says nothing of the file's role.
_PACKAGE_ROOTS = re.compile(r"(?<=src/main/)(java|kotlin|scala)/.*")


def is_noise(path: str) -> bool:
    """Whether the name marks a binary, a lock file, installed dependencies or built output."""
    folder, _, name = path.lower().rpartition("/")
    return (
        file_type(name).content == Content.NOISE
        or name.endswith(_NOISE_ENDINGS)
        or not DEPENDENCY_FOLDERS.isdisjoint(_folders(folder))
        or ("dist" in _folders(folder) and name.endswith((".js", ".mjs", ".cjs", ".css", ".d.ts")))
    )


def role_of(path: str) -> Role:
    folder, _, name = path.rpartition("/")
    stem, _, suffix = name.lower().rpartition(".")
    folders = _folders(folder.lower())
    content = file_type(name).content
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
    return Role.SOURCE if is_code else Role.CONFIG


@lru_cache(maxsize=1024)
def _folders(folder: str) -> frozenset[str]:
    return frozenset(_PACKAGE_ROOTS.sub("", folder).split("/"))
