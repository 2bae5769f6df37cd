"""The strings by which an application's parts find each other: URLs, dotted keys and the names of templates.

Each is reduced to a form that both ends share, so `/api/order-items/${id}` meets order_items_controller.rb.
"""

import re
from collections.abc import Collection
from functools import lru_cache

from ctxroute.repo.file_types import file_type
from ctxroute.text.terms import split_identifier, terms_of

MAX_STRINGS = 2000  # of one file

LITERAL = re.compile(r"[\"'`]([^\s\"'`./:]{0,60}[./:][^\s\"'`]{0,160})(?=[\"'`])")
_ORIGIN = re.compile(r"\^|https?://[^/]*|\$?\{[^}]*\}(?=/)")
_PARAMETER = re.compile(r"/[:{<$*(\[%#]")
_WORDS = re.compile(r"[A-Za-z][\w-]*")
_KEY = re.compile(r"[A-Za-z_][\w-]*(?:[./:]+[A-Za-z_][\w-]*)+")
IN_EVERY_URL = re.compile(r"api|v\d+")
_HANDLER_WORDS = frozenset(
    """api controller controllers endpoint endpoints handler handlers live page pages resource resources route router
    routers routes urls views""".split()
)
_NAMELESS = _HANDLER_WORDS | {"", "app", "index", "init", "layout", "main", "mod", "server", "src"}


def strings_in(text: str, imports: Collection[str]) -> list[tuple[str, int]]:
    """The forms of the strings in source, each with its line."""
    found: list[tuple[str, int]] = []
    imported = set(imports)
    line = 1
    position = 0
    for literal in LITERAL.finditer(text):
        if literal[1] not in imported and (forms := _forms(literal[1])):
            line += text.count("\n", position, literal.start())
            position = literal.start()
            found += [(form, line) for form in forms]
    return found[:MAX_STRINGS]


def strings_for(path: str) -> list[str]:
    """The forms of the strings that would mean this file: a template's name, or the last word of a handler's URL."""
    language = file_type(path).language
    if language == "template":
        parts = _without_suffixes(path).split("/")
        return [_as_key("/".join(parts[-count:])) for count in range(1, min(len(parts), 3) + 1)]
    if not is_handler(path):
        return []
    for part in reversed(_without_suffixes(path).split("/")):
        name = "_".join(word for word in split_identifier(part) if word not in _NAMELESS)
        if part[:1] not in "[($" and (form := segment_form(name)):
            return [form]
    return []


@lru_cache(maxsize=4096)
def is_handler(path: str) -> bool:
    """Whether the path suggests code that answers requests."""
    found = file_type(path)
    is_code = found.language not in (None, "template", "css", "json", "yaml", "toml")
    return is_code and any(map(has_handler_word, path.split("/")))


def segments_of(url: str) -> list[str]:
    """The parts of a URL's path, or of a route's pattern."""
    origin = _ORIGIN.match(url)
    return [
        part
        for part in re.split(r"[?#](?![P{])", url[origin.end() if origin else 0 :].rstrip("$"))[0].split("/")
        if part
    ]


def segment_form(segment: str) -> str:
    """Empty for a parameter, a value, or what any URL may begin with."""
    if not _WORDS.fullmatch(segment) or IN_EVERY_URL.fullmatch(segment):
        return ""
    return "/" + (terms_of(segment.replace("-", "_")) or [segment.lower()])[-1]


def is_url(text: str) -> bool:
    is_own = text.startswith(("/", "^", "http://localhost", "http://127.")) or text.endswith("/")
    return (is_own or bool(_PARAMETER.search(text)) or "}/" in text) and not text.startswith((".", "//", "https:"))


@lru_cache(maxsize=20_000)
def _forms(text: str) -> tuple[str, ...]:
    if file_type(text).language == "template":
        return (_as_key(_without_suffixes(text.lstrip("./"))),)
    if is_url(text):
        return tuple(filter(None, map(segment_form, segments_of(text))))
    return (_as_key(text),) if _KEY.fullmatch(text) else ()


@lru_cache(maxsize=8192)
def has_handler_word(name: str) -> bool:
    return not _HANDLER_WORDS.isdisjoint(split_identifier(name))


def _as_key(text: str) -> str:
    return re.sub(r"[./:]+", "/", re.sub("[_-]", "", text.lower()))


def _without_suffixes(path: str) -> str:
    folder, slash, name = path.rpartition("/")
    return folder + slash + name.partition(".")[0]
