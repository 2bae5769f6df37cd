"""From a URL in a prompt to the code that answers it, by the words of its path."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ctxroute.repo.file_types import Content, file_type
from ctxroute.repo.roles import Role
from ctxroute.text.terms import WORD, split_identifier
from ctxrouted.arrays import largest, sums
from ctxrouted.engine.view import View
from ctxrouted.index.document import Line
from ctxrouted.index.keys import Field, keys_of
from ctxrouted.index.loader import File
from ctxrouted.index.paths import plain
from ctxrouted.index.strings import IN_EVERY_URL, has_handler_word, is_handler, segment_form, segments_of, strings_for
from ctxrouted.rank.situation import Lead

MAX_URLS = 2
MAX_SEGMENTS = 8
MAX_FILES = 10  # that are read for one URL
MAX_LINES = 2000  # of one file
MAX_PLACES = 2
MAX_DEFINERS = 300

_URL = re.compile(
    r"(?:\b(GET|POST|PUT|PATCH|DELETE)\b[ \"'`]{1,4}|(?<![\w./~*<>)\]}-]))"
    r"((?:https?://[\w.:-]{1,100}|localhost:\d+)?(?:/[\w.:{}<>\[\]$%@=-]{1,80}){1,12})"
)
_ON_DISK = re.compile(r"/(?:home|Users|tmp|var|usr|etc|opt|dev|mnt|root|bin|private)(?:/|$)")
_QUOTED = re.compile(r"[\"'`](\^?[\w./:{}<>$*()\[\]?+\\-]{0,160})[\"'`]")
_DECLARES = re.compile(
    r"@\w*\.?(?:get|post|put|patch|delete|route|\w*mapping|controller|path)\b|\[(?:http\w+|route)\(|\broute::"
    r"|\b(?:app|\w*router?|routes|server|mux|group|[regv]\d?)\.(?:get|post|put|patch|delete|all|route|handle\w*)\("
    r"|^\s*(?:get|post|put|patch|delete|match|live|(?:re_)?path|url|\.route)\b[ (]|\bpath[:=]",
    re.IGNORECASE,
)
_METHOD = re.compile(r"(?<![a-z])(get|post|put|patch|delete)(?=mapping|\b)(?= ?[(\"'`/]|mapping)", re.IGNORECASE)


@dataclass(frozen=True)
class _Url:
    method: str  # in lower case; empty if none is given
    segments: list[str]
    forms: list[str]  # of the segments that the project knows

    @property
    def shown(self) -> str:
        """Without its values, which may be secrets."""
        known = (segment_form(each) in self.forms or IN_EVERY_URL.fullmatch(each) for each in self.segments)
        return "".join(f"/{each if is_known else '…'}" for each, is_known in zip(self.segments, known, strict=True))


def url_leads(view: View, text: str) -> Iterator[Lead]:
    written = dict.fromkeys(found.groups("") for found in _URL.finditer(text) if _may_be_served(found[2]))
    for method, address in sorted(written, key=lambda pair: not pair[0])[:MAX_URLS]:
        url = _known_part(view, method, address.rstrip(".:"))
        # The last word may be a value that happens to stand in some other string.
        for shorter in [url, replace(url, forms=url.forms[:-1])] if url else ():
            if shorter.forms and (places := _handlers(view, shorter)):
                yield Lead(f"{method} {shorter.shown}".strip(), "is likely handled at", tuple(places))
                break


def _may_be_served(address: str) -> bool:
    is_file = file_type(address.partition(":")[0] if address[0] == "/" else address).content != Content.OTHER
    return not (is_file or _ON_DISK.match(address))


def _known_part(view: View, method: str, address: str) -> _Url | None:
    """A word that no string has is a value, such as a user's name. Another site's URL begins with one, or has many."""
    segments = segments_of(address if address[0] in "/h" else f"http://{address}")[:MAX_SEGMENTS]
    words = [form for form in map(segment_form, segments) if form]
    known = set(view.snapshot.postings.find(keys_of(Field.STRING, words)).key.tolist())
    is_elsewhere = address.startswith("http") and not method and "localhost" not in address
    if 0 not in known or len(words) - len(known) > (0 if is_elsewhere else 2):
        return None
    return _Url(method.lower(), segments, [form for index, form in enumerate(words) if index in known])


def _handlers(view: View, url: _Url) -> list[tuple[str, int]]:
    """The best places. A table of routes is followed to the function that it names."""
    scored = [
        (score + 3 * coverage, file, number)
        for file, coverage in _candidates(view, url)
        for score, number in [_best_line(view, file, url)]
        if score > 0 and coverage > 0.5
    ]
    scored.sort(key=lambda each: -each[0])
    best = [(file, number) for score, file, number in scored[:MAX_PLACES] if score > scored[0][0] - 0.5]
    named = [place for file, number in best[:1] if number for place in _named_on(view, file, number, url)]
    return list(dict.fromkeys([*named, *((file.path, number) for file, number in best)]))


def _candidates(view: View, url: _Url) -> Iterator[tuple[File, float]]:
    """The source files with the URL's last word, each with the share of its words in their strings or folders."""
    snapshot = view.snapshot
    strings = snapshot.postings.find(keys_of(Field.STRING, url.forms))
    folders = snapshot.postings.find(keys_of(Field.FOLDER, (form[1:] for form in url.forms)))
    held = np.zeros((len(url.forms), len(snapshot.files)))
    held[:-1] = 0.2  # a prefix is often given elsewhere
    held[folders.key, folders.slot] = 1
    held[strings.key, strings.slot] = 1
    has_last = sums(strings.slot, strings.key == len(url.forms) - 1, len(snapshot.files)) > 0
    coverage = held.mean(axis=0) * (has_last & (snapshot.facts["role"] == Role.SOURCE))
    files = [(file, float(coverage[slot])) for slot in largest(coverage, 20 * MAX_FILES) if (file := view.at(slot))]
    files.sort(key=lambda pair: -pair[1] - is_handler(pair[0].path) - (url.forms[-1] in strings_for(pair[0].path)))
    yield from files[:MAX_FILES]


def _best_line(view: View, file: File, url: _Url) -> tuple[float, int]:
    """How surely the file handles the URL, and on which line; 0 for the file as a whole."""
    is_named = url.forms[-1] in strings_for(file.path)
    by_path = _fit(_segments_in(file.path), url.segments) if is_named else 0
    best = (
        (2 + by_path / 4 - _is_in_other_section(file.path, url), _method_line(file, url.method))
        if is_named
        else (0.0, 0)
    )
    if best[1]:
        best = (best[0] + 1, best[1])
    lines = view.lines(file)[:MAX_LINES]
    for number, line in enumerate(lines, 1):
        head = line[:300]
        is_continued = number > 1 and lines[number - 2].endswith("(")
        pattern = _QUOTED.search(head)
        if pattern and file.document.flags[number - 1] != Line.COMMENT:
            declaration = lines[number - 2][:300] + head.lstrip() if is_continued else head
            fit = _fit(segments_of(pattern[1]), url.segments, is_named)
            if fit and _DECLARES.search(declaration):
                methods = {method.lower() for method in _METHOD.findall(declaration)}
                agreement = 0 if not methods else 0.5 if (url.method or "get") in methods else -1 - bool(url.method)
                best = max(best, (2 + fit / 2 + agreement + is_named / 2, number), key=lambda pair: pair[0])
    return best


def _fit(pattern: list[str], segments: list[str], knows_prefix: bool = False) -> float:
    """How well a route's pattern fits the end of a URL; 0 if it does not. A word counts more than a parameter."""
    if len(pattern) > len(segments):
        return 0
    words = 0
    for own, given in zip(reversed(pattern), reversed(segments), strict=False):
        if plain(own) == plain(given):
            words += 1
        elif own[0] not in ":{<[$*(":
            return 0
    rest = segments[: len(segments) - len(pattern)]
    if not words and not (knows_prefix and rest and segment_form(rest[-1])):
        return 0
    return 0.5 + words + len(pattern) / 4


def _segments_in(path: str) -> list[str]:
    """The URL that a file stands for where folders are routes."""
    folders = re.split(r"(?:^|/)(?:app|pages|routes)/", path.rpartition(".")[0])[-1].split("/")
    return [name for name in folders if name and name[0] not in "(+" and name not in ("index", "page", "route")]


def _is_in_other_section(path: str, url: _Url) -> bool:
    """Whether the file lies in a folder such as controllers/admin, of which the URL says nothing."""
    *_, above, folder, _ = ["", "", *path.split("/")]
    return has_handler_word(above) and not has_handler_word(folder) and segment_form(folder) not in ("", *url.forms)


def _method_line(file: File, method: str) -> int:
    """The line of a function that is named after the method."""
    keys = keys_of(Field.DEFINES, [(method or "get").upper(), method or "get"]).tolist()
    return next((int(line) + 1 for key in keys for line in file.document.lines_of(key)), 0)


def _named_on(view: View, table: File, number: int, url: _Url) -> list[tuple[str, int]]:
    """The function elsewhere that a line of routes names. Its other words, and the table's folder, tell which."""
    text = _QUOTED.sub("", view.lines(table)[number - 1][:300], count=1).partition("name=")[0]
    if text.lstrip().startswith(("@", "[")) or text.rstrip().endswith("{"):
        return []
    words = [word for word in WORD.findall(text) if not _METHOD.match(f"{word}(") and len(word) > 2][:12]
    words = words or [segment for segment in url.segments if segment_form(segment) == url.forms[-1]]
    parts = {part for word in (*words, *url.segments) for part in split_identifier(word)}
    merits: Counter[tuple[str, int]] = Counter()
    for word in words:
        (key,) = keys_of(Field.DEFINES, [word]).tolist()
        definers = [file for file in view.definers(word) if file.role == Role.SOURCE and file != table]
        for file in definers[:MAX_DEFINERS]:
            stem = split_identifier(file.path.rpartition("/")[2].partition(".")[0])
            shared = sum(part in parts for part in stem) - sum(part not in {*parts, "controller"} for part in stem) / 2
            is_beside = file.path.rpartition("/")[0] == table.path.rpartition("/")[0]
            merit = shared + is_beside + is_handler(file.path) + 1 / len(definers) + word[0].islower() / 2
            merits.update({(file.path, int(line) + 1): round(10 * merit) for line in file.document.lines_of(key)[:1]})
    return [place for place, merit in merits.most_common(1) if merit > 15]
