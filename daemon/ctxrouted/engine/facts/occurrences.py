"""Where a name or a phrase stands as whole words. The index proposes the lines, and the disk confirms them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice

import numpy as np

from ctxroute.privacy.redact import redact_lines
from ctxroute.repo.file_types import Content, file_type
from ctxroute.repo.roles import Role
from ctxroute.text.terms import WORD, is_unspaced, terms_of
from ctxrouted.arrays import Ints, labels, ranges
from ctxrouted.engine.view import View
from ctxrouted.index.document import Document, Line
from ctxrouted.index.keys import Field, keys_of
from ctxrouted.index.loader import File

MAX_MESSAGE_TERMS = 60  # of one line; what follows is data
# For one message: the files other than source whose index is searched, and the lines that are then read.
MESSAGE_OTHER_FILES = 2  # counted apart, or a hundred translations would crowd out the source
MESSAGE_LINES = 3
SIZE_PENALTY = 1  # a large file holds any words by chance; chosen on Django's own error messages
MAX_COMPARED_CHARS = 600
WRAPPED_LINES = 3

_ROLES_IN_ORDER = (
    Role.SOURCE,
    Role.CONFIG,
    Role.DATA,
    Role.TEST,
    Role.MIGRATION,
    Role.EXAMPLE,
    Role.DOC,
    Role.CHANGELOG,
    Role.VENDORED,
)
_PLACE_OF_ROLE = np.argsort(_ROLES_IN_ORDER)
_PRINTS_MESSAGES = np.isin(sorted(Role), (Role.SOURCE, Role.CONFIG, Role.DATA))
_TOKEN = re.compile(rf"{WORD.pattern}|\W+")
_QUOTATION_MARK = re.compile(r"[\"'`]|>[^<>=;]*$")  # or the end of a tag, in a template


@dataclass(frozen=True, slots=True)
class Hit:
    file: File
    lines: list[str]  # the whole file, not redacted
    numbers: list[int]  # of the lines that hold the text, counted from 1

    def redacted(self, number: int) -> str:
        return redact_lines(self.lines, number, number, self.file.path)[0]


@dataclass(frozen=True, slots=True)
class Occurrences:
    hits: tuple[Hit, ...]  # the definition first, then source, tests and docs
    unread: int  # files that may hold the text, beyond the limit
    stale: int  # files that may hold it, and have changed since they were indexed
    has_near_miss: bool  # a line has its terms in another spelling or order, or it is wrapped


class Finder:
    """Searches what a view shows. It reads each file once, so make one for each prompt."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._snapshot = view.snapshot
        self._read: dict[str, list[str]] = {}
        self._slots: dict[str, Ints] = {}

    @property
    def files_read(self) -> int:
        return len(self._read)

    def spread(self, text: str) -> int:
        """How many files have all the text's terms. Hidden ones count, so the number is never to be shown."""
        return len(self._slots_with(text))

    def is_defined(self, name: str) -> bool:
        """Whether code defines the name. A heading in a doc does not."""
        slots = self._defining(name)
        slots = slots[~np.isin(self._snapshot.facts["role"][slots], (Role.DOC, Role.CHANGELOG))]
        return any(map(self._view.at, slots.tolist()))

    def is_in_a_path(self, name: str) -> bool:
        """Whether the name may be that of a file or a folder."""
        terms = _terms(name)
        keys = np.concatenate([keys_of(Field.STEM, terms), keys_of(Field.FOLDER, terms)])
        counts = np.bincount(self._snapshot.postings.find(keys).slot)
        return any(map(self._view.at, np.flatnonzero(counts >= len(terms)).tolist()))

    def find(self, text: str, max_files: int, is_wanted: Callable[[File], bool] = lambda _: True) -> Occurrences:
        """The lines that hold the text, from reading at most `max_files`. Unless it `is_searchable`, any file may."""
        candidates = self._candidates(text, is_wanted)
        hits = []
        stale = 0
        has_near_miss = False
        for file, numbers in islice(candidates, max_files):
            lines = self._lines(file)
            if not lines:
                stale += 1
            elif held := [number for number in numbers if holds(lines[number - 1], text)]:
                hits.append(Hit(file, lines, held))
            else:
                has_near_miss = True
        unread = sum(1 for _ in candidates)
        return Occurrences(tuple(hits), unread, stale, has_near_miss or (not hits and self._may_be_wrapped(text)))

    def spelling(self, text: str, max_files: int) -> str:
        """The text with the capitals that the repository gives it. Unchanged if it stands there so, or not at all."""
        lowered = text.lower()
        spelled = text
        for file, numbers in islice(self._candidates(text), max_files):
            lines = self._lines(file)
            for line in (lines[number - 1] for number in numbers if lines):
                if holds(line, text):
                    return text
                start = line.lower().find(lowered)
                written = line[start : start + len(text)]
                if spelled == text and written.lower() == lowered and holds(line, written):
                    spelled = written
        return spelled

    def shared_runs(self, message: str, min_terms: int, max_files: int) -> Iterator[str]:
        """The longest literal run of words that the message shares with each of the strings most like it."""
        # A timestamp would match the dates in files, and other numbers are values.
        terms = [term for term in _terms(message) if not term[0].isdigit()][:MAX_MESSAGE_TERMS]
        if len(terms) < min_terms:
            return
        keys = keys_of(Field.TEXT, terms)
        runs = [
            (length, file, number)
            for file in self._likeliest_files(keys, min_terms, max_files)
            for length, number in _lines_with_runs(file.document, keys, min_terms)
        ]
        runs.sort(key=lambda run: -run[0])
        for _, file, number in runs[:MESSAGE_LINES]:
            if lines := self._lines(file):
                line = lines[number - 1][:MAX_COMPARED_CHARS]
                run = _longest_run(message[:MAX_COMPARED_CHARS], line)
                if len(_terms(run)) >= min_terms and _is_in_string(run, line, file.path):
                    yield run

    def _candidates(
        self, text: str, is_wanted: Callable[[File], bool] = lambda _: True
    ) -> Iterator[tuple[File, Sequence[int]]]:
        """The visible files in which lines have all the text's terms, with the numbers of those lines."""
        slots = self._slots_with(text)
        keys = keys_of(Field.TEXT, set(_terms(text))).tolist()
        defining = set(self._defining(text).tolist())
        places = _PLACE_OF_ROLE[self._snapshot.facts["role"][slots]].tolist()
        order = [
            (place, slot not in defining, self._snapshot.at(slot).path, slot)
            for place, slot in zip(places, slots.tolist(), strict=True)
        ]
        for *_, slot in sorted(order):
            file = self._snapshot.at(slot)
            numbers = _lines_with_all(file.document, keys) if is_wanted(file) else ()
            if numbers and self._view.at(slot):
                yield file, numbers

    def _may_be_wrapped(self, text: str) -> bool:
        """Whether a few neighbouring lines have all the text's terms, as when a template wraps a label."""
        keys = keys_of(Field.TEXT, set(_terms(text))).tolist()
        files = filter(None, map(self._view.at, self._slots_with(text).tolist()))
        return any(_lines_with_all(file.document, keys, WRAPPED_LINES) for file in files)

    def _slots_with(self, text: str) -> Ints:
        if text not in self._slots:
            terms = set(_terms(text))
            counts = np.bincount(self._snapshot.postings.find(keys_of(Field.TEXT, terms)).slot)
            self._slots[text] = np.flatnonzero(counts == len(terms) if terms else self._snapshot.live)
        return self._slots[text]

    def _defining(self, name: str) -> Ints:
        return self._snapshot.postings.find(keys_of(Field.DEFINES, [name])).slot

    def _likeliest_files(self, keys: Ints, min_terms: int, max_files: int) -> list[File]:
        """The files that hold neighbouring keys, those with the most and the rarest first."""
        facts = self._snapshot.facts
        found = self._snapshot.postings.find(keys)
        held = np.zeros((len(keys), len(facts)), np.bool_)
        held[found.key, found.slot] = True
        starts = len(keys) - min_terms + 1
        in_a_row = np.logical_and.reduce([held[shift : shift + starts] for shift in range(min_terms)])
        slots = np.flatnonzero(in_a_row.any(axis=0) & _PRINTS_MESSAGES[facts["role"]])
        if not len(slots):
            return []
        holders = np.bincount(found.key, minlength=len(keys)).clip(min=1)
        rarity = np.log1p(len(facts) / holders)
        in_runs = np.zeros((len(keys), len(slots)), np.bool_)
        for shift in range(min_terms):
            in_runs[shift : shift + starts] |= in_a_row[:, slots]
        scores = (rarity[:, None] * in_runs).sum(axis=0) - SIZE_PENALTY * np.log1p(facts["terms"][slots])
        slots = slots[np.argsort(-scores, kind="stable")]
        is_source = facts["role"][slots] == Role.SOURCE
        source = self._first_visible(slots[is_source], max_files)
        return source + self._first_visible(slots[~is_source], MESSAGE_OTHER_FILES)

    def _first_visible(self, slots: Ints, count: int) -> list[File]:
        return list(islice(filter(None, map(self._view.at, slots.tolist())), count))

    def _lines(self, file: File) -> list[str]:
        if file.path not in self._read:
            self._read[file.path] = self._view.lines(file)
        return self._read[file.path]


def is_searchable(text: str) -> bool:
    """Whether the index knows of the text. It leaves out function words, single letters and very long words."""
    return bool(_terms(text))


def holds(line: str, text: str) -> bool:
    """Whether the text stands in the line, and not as part of a longer word."""
    start = line.find(text)
    while start >= 0:
        end = start + len(text)
        if not (_are_joined(line[start - 1 : start], text[0]) or _are_joined(text[-1], line[end : end + 1])):
            return True
        start = line.find(text, start + 1)
    return False


def _are_joined(left: str, right: str) -> bool:
    """Whether two characters belong to one word. In scripts without spaces, any character may begin one."""
    return bool(left and right and WORD.fullmatch(left + right) and not is_unspaced(left))


def _terms(text: str) -> list[str]:
    """Terms that every line with the text has, in order: one a word, and that of the whole for a compound."""
    terms = []
    for word in WORD.findall(text):
        if word.isascii() or not is_unspaced(word):
            terms += terms_of(word)[-1:]
        elif len(word) > 1:
            terms += terms_of(word)
    return terms


def _lines_with_all(document: Document, keys: list[int], within: int = 1) -> Sequence[int]:
    """The lines from which on so many lines have all the keys."""
    if not keys:
        return range(1, len(document.flags) + 1)
    starts = ({line - back for line in document.lines_of(key).tolist() for back in range(within)} for key in keys)
    shared = next(starts)
    while shared and (others := next(starts, None)) is not None:
        shared &= others
    return [line + 1 for line in sorted(shared)]


def _lines_with_runs(document: Document, keys: Ints, min_terms: int) -> list[tuple[int, int]]:
    """The lines outside comments that have the most keys in a row: how many, and the line's number."""
    firsts = document.offsets[document.keys.searchsorted(keys)].astype(np.int64)
    counts = document.offsets[document.keys.searchsorted(keys + 1)] - firsts
    lines = document.lines[ranges(firsts, counts)].astype(np.int64)
    # Neighbouring keys on one line get neighbouring codes.
    stride = len(keys) + 1
    codes = np.sort((lines * stride + labels(counts))[document.flags[lines] != Line.COMMENT.value])
    starts = np.flatnonzero(np.diff(codes, prepend=-2) != 1)
    lengths = np.diff(starts, append=len(codes))
    longest = np.argsort(-lengths, kind="stable")[:MESSAGE_LINES]
    runs = zip(lengths[longest].tolist(), codes[starts[longest]].tolist(), strict=True)
    return [(length, code // stride + 1) for length, code in runs if length >= min_terms]


def _longest_run(message: str, line: str) -> str:
    """The longest stretch that both have, from the start of a word to the end of one."""
    tokens = _TOKEN.findall(message)
    match = SequenceMatcher(None, tokens, _TOKEN.findall(line), autojunk=False).find_longest_match()
    run = "".join(tokens[match.a : match.a + match.size])
    words = list(WORD.finditer(run))
    return run[words[0].start() : words[-1].end()] if words else ""


def _is_in_string(run: str, line: str, path: str) -> bool:
    """Whether the run is text that a program may print, rather than its code."""
    before = line.partition(run)[0]
    return file_type(path).content != Content.CODE or bool(_QUOTATION_MARK.search(before))
