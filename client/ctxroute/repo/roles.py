"""What a path says about its file: whether it is worth indexing, and what part it plays."""

import re
from enum import IntEnum
from functools import lru_cache


class Role(IntEnum):
    SOURCE = 0
    TEST = 1
    DOC = 2
    CONFIG = 3
    DATA = 4
    EXAMPLE = 5
    VENDORED = 6
    CHANGELOG = 7


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DEPENDENCY_FOLDERS = _words(
    "node_modules bower_components site-packages __pycache__ .venv .tox .nox .mypy_cache .pytest_cache .ruff_cache"
    " .next .nuxt .gradle .terraform .yarn"
)
_NOISE_SUFFIXES = _words(
    "lock lockb map svg png jpg jpeg gif ico webp bmp tiff pdf eps mo pyc class jar o a so dylib dll exe wasm zip gz"
    " bz2 xz tgz 7z whl ttf otf woff woff2 eot mp3 mp4 mov wav npy npz parquet sqlite db ipynb"
)
_NOISE_ENDINGS = (
    *("-lock.json", "-lock.yaml", ".lock.json", "npm-shrinkwrap.json", "go.sum", "go.work.sum", "package.resolved"),
    *(".min.js", ".min.mjs", ".min.css", ".bundle.js", "_pb2.py", "_pb2_grpc.py", ".pb.go", ".pb.cc", ".pb.h"),
)
_CODE_SUFFIXES = _words(
    "py pyi pyx pxd js jsx mjs cjs ts tsx mts cts go rs java c h cc cpp cxx hpp hh hxx cs rb rake php swift kt kts"
    " scala hs sh bash zsh vue svelte astro sql lua ex exs erl dart m mm ml clj pl pm r jl zig nim f f90 cu css scss"
    " less html erb jinja j2 proto graphql tf ps1 groovy fs sol"
)
_DOC_SUFFIXES = _words("md mdx markdown rst txt adoc org tex")
_DATA_SUFFIXES = _words("po pot csv tsv jsonl geojson dat log snap afm")
_TEST_FOLDERS = _words("test tests testing __tests__ __mocks__ spec e2e testdata fixtures")
_TEST_NAME = re.compile(r"^(tests?[_.]|conftest\.)|[_.-](test|tests|spec|test-d)\.|(Tests?|Spec|IT)\.")
_CHANGELOG = re.compile(r"change_?log|changes|history|news|releases?([-_]?notes)?|whats_?new")
_FOLDER_ROLES = {
    Role.VENDORED: _words("vendor vendored _vendor third_party third-party extern externals"),
    Role.EXAMPLE: _words("example examples samples demo demos tutorials benchmarks benches bench"),
    Role.DOC: _words("doc docs"),
}
# Below these, folders spell a package's name (com/example), which says nothing of the file's role.
_PACKAGE_ROOTS = re.compile(r"(?<=src/main/)(java|kotlin|scala)/.*")


def is_noise(path: str) -> bool:
    """Whether the name marks a binary, a lock file, installed dependencies or built output."""
    folder, _, name = path.lower().rpartition("/")
    return (
        ("." in name and name.rpartition(".")[2] in _NOISE_SUFFIXES)
        or name.endswith(_NOISE_ENDINGS)
        or not DEPENDENCY_FOLDERS.isdisjoint(_folders(folder))
        or ("dist" in _folders(folder) and name.endswith((".js", ".mjs", ".cjs", ".css", ".d.ts")))
    )


def role_of(path: str) -> Role:
    folder, _, name = path.rpartition("/")
    stem, _, suffix = name.lower().rpartition(".")
    folders = _folders(folder.lower())
    is_code = suffix in _CODE_SUFFIXES
    if not is_code and any(_CHANGELOG.fullmatch(part) for part in (stem or suffix, *folders)):
        return Role.CHANGELOG
    if suffix in _DATA_SUFFIXES:
        return Role.DATA
    is_doc = suffix in _DOC_SUFFIXES and not stem.startswith(("requirements", "cmakelists"))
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
