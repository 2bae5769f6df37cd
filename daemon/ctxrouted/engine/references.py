"""Every line that has a name as a whole word. Syntax only labels and orders them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from ctxroute.errors import CtxrouteError
from ctxroute.privacy.redact import redact
from ctxroute.repo.file_types import CODE_LANGUAGES, Content, file_type
from ctxroute.repo.notebooks import LINES_COUNTED
from ctxroute.repo.roles import Role
from ctxroute.repo.sources import MAX_BYTES, Reader, decode, is_binary
from ctxroute.storage import stamp
from ctxroute.text.terms import split_identifier
from ctxroute.text.wrapper import printable
from ctxrouted.engine.facts.occurrences import Finder, Hit, Occurrences, holds
from ctxrouted.engine.facts.wording import caveats_of, clipped, counted
from ctxrouted.engine.view import View
from ctxrouted.index.document import Line
from ctxrouted.index.keys import Field, keys_of
from ctxrouted.index.syntax.records import IMPORT_LINE

MAX_NAME_CHARS = 200
MAX_FILES = 10_000  # that are read for one name
MAX_SKIPPED = 500  # of the files that are not indexed, likewise
MAX_IMPORT_LINES = 30
MAX_NAMED = 8  # files in one remark

_REEXPORT = re.compile(r"\s*export .*\bfrom\b|.*\brequire\(")
_LIST_ITEM = re.compile(r"\s*(?:type )?\w+(?: as \w+)?(?:, \w+)*,?$")
_DEFINED_AND_USED = (Field.DEFINES, Field.REFERS)


class Label(StrEnum):
    """In the order of listing."""

    DEFINITION = "definition"
    CALL = "call"
    USE = "use"  # in code, in any other way
    IMPORT = "import"
    TEST = "test"
    TEXT = "text"  # outside code
    COMMENT = "comment"


@dataclass(frozen=True)
class Reference:
    hit: Hit
    line: int
    label: Label

    @property
    def path(self) -> str:
        return self.hit.file.path

    def text(self, name: str) -> str:
        """The line, redacted. Empty in a file that is not legible."""
        return clipped(self.hit.redacted(self.line), name) if self.hit.file.is_legible else ""


@dataclass(frozen=True)
class References:
    name: str
    places: list[Reference]
    caveats: list[str]  # why there may be more

    @property
    def summary(self) -> str:
        files = len({place.path for place in self.places})
        name = redact(printable(self.name))
        total = f"{name} stands on {counted(len(self.places), 'line')} of {counted(files, 'indexed file')}"
        notes = [LINES_COUNTED] if any(place.hit.file.language == "notebook" for place in self.places) else []
        return "; ".join([total if files else f"No indexed file has {name}", *self.caveats, *notes]) + "."


def references(view: View, symbol: str) -> References:
    """`Cart.total` finds every `total`, if the project defines one. In quotes, it finds only itself."""
    written = symbol.strip().strip("`").removesuffix("()")
    last = re.split(r"::|->|[.#]", written)[-1]
    name = last if view.definers(last) else written.strip("\"'")
    if not 0 < len(name) <= MAX_NAME_CHARS or "\n" in name:
        raise CtxrouteError(
            f"give one name of at most {MAX_NAME_CHARS} characters, such as apply_discount or Cart.total"
        )
    finder = Finder(view)
    found = _with_tags(finder, finder.find(name, MAX_FILES), name, view)
    places = [place for hit in found.hits for place in labelled(hit, name)]
    order = list(Label)
    places.sort(key=lambda place: order.index(place.label))
    caveats = [*caveats_of(found, view.is_current), *unindexed_holders(view, name), *_unsearched(view)]
    return References(name, places, caveats)


def labelled(hit: Hit, name: str) -> Iterator[Reference]:
    file = hit.file
    is_code = file.language in CODE_LANGUAGES or file_type(file.path).content == Content.CODE
    is_test = file.role == Role.TEST
    defined, used = (set(file.document.lines_of(keys_of(field, [name])[0]).tolist()) for field in _DEFINED_AND_USED)
    for number in hit.numbers:
        if not is_code:
            label = Label.TEXT
        elif (
            number - 1 in defined
            and number - 1 not in used
            and f".{name}" not in hit.lines[number - 1].partition("=")[2]
        ):
            label = Label.DEFINITION
        elif file.document.flags[number - 1] == Line.COMMENT:
            label = Label.COMMENT
        elif is_test:
            label = Label.TEST
        elif _is_import(hit.lines, number):
            label = Label.IMPORT
        else:
            label = Label.CALL if f"{name}(" in hit.lines[number - 1] else Label.USE
        yield Reference(hit, number, label)


def shown_path(path: str) -> str:
    return redact(printable(path))


def _is_import(lines: list[str], number: int) -> bool:
    """Also in a list of names that an import spreads over several lines."""
    for line in reversed(lines[max(number - MAX_IMPORT_LINES, 0) : number]):
        if IMPORT_LINE.match(line) or _REEXPORT.match(line[:200]):
            return line is lines[number - 1] or line.endswith(("{", "("))
        if not _LIST_ITEM.match(line[:200]):
            break
    return False


def _with_tags(finder: Finder, found: Occurrences, name: str, view: View) -> Occurrences:
    """Markup may write the component `UserCard` as `<user-card>`."""
    words = split_identifier(name)
    if len(words) < 2 or not any(file.language == "component" for file in view.definers(name)):
        return found
    hits = {hit.file: hit for hit in found.hits}
    for tagged in finder.find(f"<{'-'.join(words)}", MAX_FILES).hits:
        exact = [number for number in tagged.numbers if f"<{'-'.join(words)}-" not in tagged.lines[number - 1]]
        known = hits[tagged.file].numbers if tagged.file in hits else []
        hits[tagged.file] = replace(tagged, numbers=sorted({*known, *exact}))
    return replace(found, hits=tuple(hits.values()))


def unindexed_holders(view: View, name: str) -> Iterator[str]:
    """A remark on the files that have the name and are not indexed. Generated code breaks the build as any does."""
    reader = Reader(view.root)
    texts = ((path, decode(reader.read_raw(path) or b"")) for path in view.skipped()[:MAX_SKIPPED])
    if holding := [path for path, text in texts if holds(text, name) and not is_binary(path, text)]:
        yield f"it is also in generated, minified or broken files: {_some(holding)}"


def _unsearched(view: View) -> Iterator[str]:
    skipped = view.skipped()
    texts = (path for path in skipped if file_type(path).content != Content.OTHER or file_type(path).language)
    if large := [path for path in texts if (stamp(view.root / path) or (0, 0))[1] > MAX_BYTES]:
        yield f"files of over {MAX_BYTES // 10**6} MB were not searched: {_some(large)}"
    if len(skipped) > MAX_SKIPPED:
        yield f"{counted(len(skipped) - MAX_SKIPPED, 'generated or binary file')} not searched"


def _some(paths: list[str]) -> str:
    more = f" and {len(paths) - MAX_NAMED} more" if len(paths) > MAX_NAMED else ""
    return ", ".join(map(shown_path, paths[:MAX_NAMED])) + more
