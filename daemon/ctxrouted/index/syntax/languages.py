"""The table of languages. A new one is a row here, a file in `queries/`, and its suffixes in `file_types`."""

import sys
from dataclasses import dataclass, field
from typing import Literal

Anchor = Literal["self", "parent", "root"]


@dataclass(frozen=True, slots=True, eq=False)
class Layout:
    """How imports name files. Languages that import each other share one. Lists are separated by spaces."""

    separator: str = "/"
    suffixes: str = ""  # those an import may leave out, best first; none means it spells the whole name
    index: str = ""  # stems of the files that stand for their folder
    roots: str = "src lib"  # names of the folders that top-level names live in
    external: str = ""  # top-level names of the standard library
    anchors: dict[str, Anchor] = field(default_factory=dict)  # first segments that make an import relative
    beside: bool = False  # the importer's folder, and those above it, are roots too
    anywhere: int = 0  # a match of this many segments needs no known root; 0 is never
    prefix: int = 0  # how many leading segments may name the project instead of a folder
    members: bool = False  # trailing segments may name things inside the file
    packages: bool = False  # an import may name a folder, and then means its files
    sealed: bool = False  # what lies in a folder with an index file is not a top-level name
    snake_case: bool = False  # `Shop.LineItem` lies in shop/line_item
    workspaces: bool = False  # the first segment may name a folder that holds `src/<index>`
    hidden: str = ""  # endings of the files that importing their folder leaves out


@dataclass(frozen=True, slots=True)
class Language:
    name: str
    grammar: str  # module:function; empty for one that `extract` reads in another way
    queries: str  # files in queries/, without .scm; where patterns compete, the earlier wins
    layout: Layout
    # Of the nodes that are looked at. Matching takes time quadratic in it, and only generated code goes this deep.
    depth: int = 250


_PYTHON = Layout(
    ".", ".py .pyi .pyx", "__init__",
    external=" ".join(sys.stdlib_module_names), beside=True, anywhere=2, members=True, sealed=True,
)  # fmt: skip
_NODE = Layout(
    "/", ".ts .tsx .js .jsx .mts .mjs .cts .cjs .d.ts .vue .svelte .astro", "index", "src",
    external="assert buffer child_process crypto events fs http https net os path process stream url util zlib",
    anchors={"@": "root", "~": "root", "#": "root"}, workspaces=True,
)  # fmt: skip
_GO = Layout(
    "/", ".go", roots="vendor",
    external="archive bufio bytes cmp compress container context crypto database debug embed encoding errors expvar "
    "flag fmt go hash html image index io iter log maps math mime net os path plugin reflect regexp runtime slices "
    "sort strconv strings sync syscall testing text time unicode unique unsafe",
    beside=True, prefix=4, packages=True, hidden="_test.go",
)  # fmt: skip
_RUST = Layout(
    "::", ".rs", "mod lib main", "",
    external="std core alloc", anchors={"crate": "root", "self": "self", "super": "parent"},
    members=True, workspaces=True,
)  # fmt: skip
_JVM = Layout(".", ".java .kt .scala", roots="src java kotlin scala", anywhere=2, members=True, packages=True)
_C = Layout(roots="include inc src", beside=True, anywhere=1)
_CSHARP = Layout(".", ".cs", external="System Microsoft", beside=True, anywhere=2, prefix=2, packages=True)
_RUBY = Layout("/", ".rb", roots="lib spec test")
_PHP = Layout("\\", ".php", roots="src lib app tests", anywhere=2, prefix=2)
_SWIFT = Layout(".", ".swift", roots="Sources", members=True, packages=True)
_HASKELL = Layout(".", ".hs", roots="src lib app test", beside=True, anywhere=2)
_ELIXIR = Layout(".", ".ex", anywhere=2, snake_case=True)
_LUA = Layout(".", ".lua", "init", "lua src lib", beside=True, anywhere=2)
_TERRAFORM = Layout("/", ".tf", packages=True)
_STYLES = Layout("/", ".css .scss .less", "index", beside=True, anywhere=2)
_FILES = Layout(beside=True, anywhere=2)

_TABLE = (
    Language("python", "tree_sitter_python:language", "python", _PYTHON),
    Language("javascript", "tree_sitter_javascript:language", "ecma javascript jsx", _NODE),
    Language("typescript", "tree_sitter_typescript:language_typescript", "ecma typescript", _NODE),
    Language("tsx", "tree_sitter_typescript:language_tsx", "ecma typescript jsx", _NODE),
    Language("go", "tree_sitter_go:language", "go", _GO),
    Language("rust", "tree_sitter_rust:language", "rust", _RUST),
    Language("java", "tree_sitter_java:language", "java", _JVM),
    Language("c", "tree_sitter_c:language", "c", _C),
    Language("cpp", "tree_sitter_cpp:language", "cpp c", _C),
    Language("csharp", "tree_sitter_c_sharp:language", "csharp", _CSHARP),
    Language("ruby", "tree_sitter_ruby:language", "ruby", _RUBY),
    Language("php", "tree_sitter_php:language_php", "php", _PHP),
    Language("swift", "tree_sitter_swift:language", "swift", _SWIFT),
    Language("kotlin", "tree_sitter_kotlin:language", "kotlin", _JVM),
    Language("scala", "tree_sitter_scala:language", "scala", _JVM),
    Language("haskell", "tree_sitter_haskell:language", "haskell", _HASKELL),
    Language("bash", "tree_sitter_bash:language", "bash", _FILES),
    Language("elixir", "tree_sitter_elixir:language", "elixir", _ELIXIR),
    Language("lua", "tree_sitter_lua:language", "lua", _LUA),
    Language("zig", "tree_sitter_zig:language", "zig", _FILES),
    Language("objc", "tree_sitter_objc:language", "objc c", _C),
    Language("sql", "tree_sitter_sql:language", "sql", _FILES),
    Language("hcl", "tree_sitter_hcl:language", "hcl", _TERRAFORM),
    Language("css", "tree_sitter_css:language", "css", _STYLES, depth=5),
    Language("json", "tree_sitter_json:language", "json", _FILES, depth=6),  # three levels of keys
    Language("yaml", "tree_sitter_yaml:language", "yaml", _FILES, depth=13),  # four, since a locale takes one
    Language("toml", "tree_sitter_toml:language", "toml", _FILES, depth=2),
    Language("dart", "", "", _FILES),
    Language("schema", "", "", _FILES),
    Language("component", "", "", _NODE),
    Language("template", "", "", _NODE),
    Language("notebook", "", "", _PYTHON),
)

LANGUAGES = {language.name: language for language in _TABLE}
