"""The table of languages. A new language is a row here and a file in `queries/`."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Language:
    name: str
    files: str  # suffixes and whole file names
    grammar: str  # module:function
    queries: str  # files in queries/, without .scm


_TABLE = (
    Language("python", ".py .pyi .pyw", "tree_sitter_python:language", "python"),
)

LANGUAGES = {language.name: language for language in _TABLE}
_BY_FILE = {file: language.name for language in _TABLE for file in language.files.split()}


def language_of(path: str) -> str | None:
    """The language of a posix path, judged by its name alone."""
    name = path[path.rfind("/") + 1 :]
    return _BY_FILE.get(name) or _BY_FILE.get(name[name.rfind(".") :])
