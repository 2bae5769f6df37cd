"""The one table of file types: what a file's name says about its content."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache


class Content(Enum):
    CODE = auto()
    PROSE = auto()
    DATA = auto()
    NOISE = auto()  # a binary, a lock file or a picture
    OTHER = auto()


@dataclass(frozen=True, slots=True)
class FileType:
    content: Content
    language: str | None = None  # that it is parsed as


# Suffixes and whole names.
_PARSED = {
    "python": ".py .pyi .pyw",
    "javascript": ".js .jsx .mjs .cjs",
    "typescript": ".ts .mts .cts",
    "tsx": ".tsx",
    "go": ".go",
    "rust": ".rs",
    "java": ".java",
    "c": ".c",
    # A .h file may be either language. The C++ grammar reads nearly all C; the C grammar reads no class.
    "cpp": ".cpp .cc .cxx .h .hpp .hh .hxx .ipp .cu .cuh .ino",
    "csharp": ".cs",
    "ruby": ".rb .rake .gemspec .ru rakefile gemfile",
    "php": ".php",
    "swift": ".swift",
    "kotlin": ".kt .kts",
    "scala": ".scala .sc .sbt",
    "haskell": ".hs",
    "bash": ".sh .bash .bashrc .bash_profile",
    "elixir": ".ex .exs",
    "lua": ".lua",
    "zig": ".zig",
    "objc": ".m .mm",
    "sql": ".sql",
    "hcl": ".tf .hcl",
    "css": ".css .scss .less",
    "dart": ".dart",
    "schema": ".prisma .proto .graphql .gql",
    "component": ".vue .svelte .astro",
    "template": """.html .htm .erb .haml .slim .jinja .jinja2 .j2 .njk .twig .liquid .blade.php .hbs .mustache .ejs .eex
        .heex .gohtml .cshtml .razor""",
    "notebook": ".ipynb",
}
_SETTINGS = {"json": ".json .jsonc .arb", "yaml": ".yaml .yml", "toml": ".toml"}
_UNPARSED = {
    Content.CODE: ".pyx .pxd .zsh .erl .ml .clj .pl .pm .r .jl .nim .f .f90 .ps1 .groovy .fs .sol .inc",
    Content.PROSE: ".md .mdx .markdown .rst .txt .adoc .org .tex",
    Content.DATA: ".po .pot .csv .tsv .jsonl .geojson .dat .log .snap .afm",
    Content.NOISE: """.lock .lockb .map .svg .png .jpg .jpeg .gif .ico .webp .bmp .tiff .pdf .eps .mo .pyc .class .jar
        .o .a .so .dylib .dll .exe .wasm .zip .gz .bz2 .xz .tgz .7z .whl .ttf .otf .woff .woff2 .eot .mp3 .mp4 .mov
        .wav .npy .npz .parquet .sqlite .db""",
}

_TYPES = {name: FileType(Content.CODE, language) for language, names in _PARSED.items() for name in names.split()}
_TYPES |= {name: FileType(content) for content, names in _UNPARSED.items() for name in names.split()}
_TYPES |= {name: FileType(Content.OTHER, language) for language, names in _SETTINGS.items() for name in names.split()}
_OTHER = FileType(Content.OTHER)

CODE_LANGUAGES = tuple(_PARSED)
LANGUAGE_NAMES = (*_PARSED, *_SETTINGS)


def file_type(path: str) -> FileType:
    """The type of a posix path, by its name in any letter case."""
    return _by_name(path[path.rfind("/") + 1 :])


@lru_cache(maxsize=8192)  # a listing asks about each name several times
def _by_name(name: str) -> FileType:
    name = name.lower()
    last = name.rfind(".")
    return _TYPES.get(name[name.rfind(".", 0, last) :]) or _TYPES.get(name[last:]) or _TYPES.get(name, _OTHER)
