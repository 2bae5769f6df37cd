"""From a URL in a prompt to the code that answers it, by the words of its path."""

import re
from collections import defaultdict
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
MAX_VALUES = 2  # words of a URL that the project does not know

# What speaks for a place. These were set by trying URLs on a few applications.
DECLARED = 2.0  # a route is declared there, or the file is named after the URL's last word
PER_FIT = 0.5  # for each word that a declared route shares with the URL
PER_FOLDER = 0.25  # for each that the file's path shares with it
METHOD = 0.5  # it is for the URL's method
NAMED_FILE = 0.5  # the declaration is in a file that is named after the URL
COVERAGE = 3.0  # the file has all the URL's words
PREFIX = 0.6  # its path agrees with the URL on `api` or a version
TIE = 0.5  # a place that is no further behind the best is named too
MIN_NAMED_MERIT = 1.6  # of a function that a route names: a point for each word of its file's name that the route has

_URL = re.compile(
    r"(?:\b(GET|POST|PUT|PATCH|DELETE)\b[ \"'`]{1,4}|(?<![\w./~*<>)\]}-]))"
    r"((?:https?://[\w.:-]{1,100}|localhost:\d+)?(?:/[\w.:{}<>\[\]$%@=-]{1,80}){1,12})"
)
_SITE = re.compile(r"https?://([\w.:-]+)")
_OWN_SITE = re.compile(r"^[\w-]+$|^[\d.]+$|:\d|\.(?:local|localhost|test|internal)$|^(?:staging|dev|preview)[.-]")
_ON_DISK = re.compile(r"/(?:home|Users|tmp|var|usr|etc|opt|dev|mnt|root|bin|private)(?:/|$)")
_QUOTED = re.compile(r"[\"'`](\^?[\w./:{}<>$*()\[\]?+\\-]{0,160})[\"'`]")
_DECLARES = re.compile(
    r"@\w*\.?(?:get|post|put|patch|delete|route|\w*mapping|controller|path)\b|\[(?:http\w+|route)\(|\broute::"
    r"|\b(?:app|\w*router?|routes|server|mux|group|[regv]\d?)\.(?:get|post|put|patch|delete|all|route|handle\w*)\("
    r"|^\s*(?:get|post|put|patch|delete|match|live|(?:re_)?path|url|\.route)\b[ (]"
    r"|(?-i:\.(?:GET|POST|PUT|PATCH|DELETE)\()",
    re.IGNORECASE,
)
_NAMES_A_PATH = re.compile(r"\bpath[:=]", re.IGNORECASE)  # in a table of routes; elsewhere it is a link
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
    written = dict.fromkeys(found.groups("") for found in _URL.finditer(text) if _may_be_served(found[2], view))
    for method, address in sorted(written, key=lambda pair: not pair[0])[:MAX_URLS]:
        url = _known_part(view, method, address.rstrip(".:"))
        # The last word may be a value that happens to stand in some other string.
        for shorter in [url, replace(url, forms=url.forms[:-1])] if url else ():
            if shorter.forms and (places := _handlers(view, shorter)):
                verb = "is likely handled at" if places[0][1] else "likely belongs to"
                yield Lead(f"{method} {shorter.shown}".strip(), verb, tuple(places))
                break


def _may_be_served(address: str, view: View) -> bool:
    """Whether it is no file's path, and on no other site than the project's own."""
    if site := _SITE.match(address):
        names = {plain(label) for label in (*site[1].split("."), site[1], site[1].replace(".", ""))}
        if not (_OWN_SITE.search(site[1]) or plain(view.root.name) in names):
            return False
    is_file = file_type(address if site else address.partition(":")[0]).content != Content.OTHER
    return not (is_file or _ON_DISK.match(address))


def _known_part(view: View, method: str, address: str) -> _Url | None:
    """A word that no string has is a value, such as a user's name."""
    segments = segments_of(address if address[0] in "/h" else f"http://{address}")[:MAX_SEGMENTS]
    words = [form for form in map(segment_form, segments) if form]
    known = set(view.snapshot.postings.find(keys_of(Field.STRING, words)).key.tolist())
    if 0 not in known or len(words) - len(known) > MAX_VALUES:
        return None
    return _Url(method.lower(), segments, [form for index, form in enumerate(words) if index in known])


def _handlers(view: View, url: _Url) -> list[tuple[str, int]]:
    """The best places. A table of routes is followed to the function that it names."""
    scored = [
        (score + COVERAGE * coverage + PREFIX * _prefix_agreement(file.path, url), file, number)
        for file, coverage in _candidates(view, url)
        for score, number in [_best_line(view, file, url)]
        if score > 0 and coverage > 0.5
    ]
    scored.sort(key=lambda each: -each[0])
    best = [(file, number) for score, file, number in scored[:MAX_PLACES] if score > scored[0][0] - TIE]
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
    places = [(0.0, 0)]
    if is_named:
        line = _method_line(file, url.method)
        merit = DECLARED + PER_FOLDER * _fit(_segments_in(file.path), url.segments) + 2 * METHOD * bool(line)
        places.append((merit - _is_in_other_section(file.path, url), line))
    for number, pattern, methods in _routes(view, file):
        is_for_method = (url.method or "get") in methods
        if (fit := _fit(pattern, url.segments, is_named)) and (is_for_method or not (methods and url.method)):
            agreement = METHOD if is_for_method else -2 * METHOD * bool(methods)
            places.append((DECLARED + PER_FIT * fit + agreement + NAMED_FILE * is_named, number))
    return max(places, key=lambda place: place[0])


def _routes(view: View, file: File) -> Iterator[tuple[int, list[str], set[str]]]:
    """The routes that a file declares: each one's line, its pattern, and its methods if it says."""
    lines = view.lines(file)[:MAX_LINES]
    for number, line in enumerate(lines, 1):
        head = line[:300]
        pattern = _QUOTED.search(head)
        if pattern and file.document.flags[number - 1] != Line.COMMENT:
            is_continued = number > 1 and lines[number - 2].endswith("(")
            declaration = lines[number - 2][:300] + head.lstrip() if is_continued else head
            if _DECLARES.search(declaration) or (_NAMES_A_PATH.search(head) and is_handler(file.path)):
                yield number, segments_of(pattern[1]), {method.lower() for method in _METHOD.findall(declaration)}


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


def _prefix_agreement(path: str, url: _Url) -> int:
    """A point for each folder such as `api` or `v2` that the URL has too, and two off for each that it lacks."""
    return sum(1 if name in url.segments else -2 for name in path.split("/") if IN_EVERY_URL.fullmatch(name))


def _method_line(file: File, method: str) -> int:
    """The line of a function that is named after the method."""
    (key,) = keys_of(Field.DEFINES, [(method or "get").upper()]).tolist()
    return next((line + 1 for line in file.document.lines_of(key).tolist()), 0)


def _named_on(view: View, table: File, number: int, url: _Url) -> list[tuple[str, int]]:
    """The function elsewhere that a line of routes names. Its other words, and the table's folder, tell which."""
    text = _QUOTED.sub("", view.lines(table)[number - 1][:300], count=1).partition("name=")[0]
    if text.lstrip().startswith(("@", "[")) or text.rstrip().endswith("{"):
        return []
    words = [word for word in WORD.findall(text) if not _METHOD.match(f"{word}(") and len(word) > 2][:12]
    words = words or [segment for segment in url.segments if segment_form(segment) == url.forms[-1]]
    parts = {part for word in (*words, *url.segments) for part in split_identifier(word)}
    lines: defaultdict[File, list[tuple[bool, int]]] = defaultdict(list)
    rarity: defaultdict[File, float] = defaultdict(float)
    for word in words:
        (key,) = keys_of(Field.DEFINES, [word]).tolist()
        definers = [file for file in view.definers(word) if file.role == Role.SOURCE and file != table]
        for file in definers[:MAX_DEFINERS]:
            lines[file] += [(word[0].isupper(), line + 1) for line in file.document.lines_of(key)[:1].tolist()]
            rarity[file] += (1 + 1 / len(definers)) / 2
    merits = {file: rarity[file] + _likeness(file.path, table.path, parts, url) for file in lines if lines[file]}
    best = sorted((file for file in merits if merits[file] >= MIN_NAMED_MERIT), key=lambda file: -merits[file])
    return [(file.path, min(lines[file])[1]) for file in best[:1]]  # a function before the class around it


def _likeness(path: str, table: str, parts: set[str], url: _Url) -> float:
    """How much a file's path suggests that a route with these words means it."""
    folder, _, name = path.rpartition("/")
    stem = split_identifier(name.partition(".")[0])
    shared = sum(part in parts for part in stem) - sum(part not in {*parts, "controller"} for part in stem) / 2
    is_beside = folder == table.rpartition("/")[0]
    return shared + is_beside + is_handler(path) - _is_in_other_section(path, url) / 2
