"""From a label in a prompt to its translation key, and on to the code that shows it."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from ctxroute.repo.locales import locale_of
from ctxroute.repo.roles import Role
from ctxroute.text.query import Query
from ctxroute.text.terms import WORD, terms_in
from ctxrouted.arrays import largest, sums
from ctxrouted.engine.facts.occurrences import Finder
from ctxrouted.engine.view import View
from ctxrouted.index.keys import Field, keys_of
from ctxrouted.index.loader import File
from ctxrouted.rank.situation import Lead
from ctxrouted.rank.terms import rarity_of

MAX_PROMPT_CHARS = 600
MAX_WEIGHED = 60
MAX_COMPARED = 10
MAX_CATALOGUES = 3
MAX_LINES = 60  # of one, that are compared with the prompt
MAX_KEYS = 2
MAX_USERS = 6  # a label that more files show is no lead to any
MAX_FILES_READ = 20

_ENTRY = re.compile(
    r"""(\s*)(?:<string name=)?(?:"([^"]+)"|'([^']+)'|([\w.-]+))\s*(?:=>|[:=>])\s*(.*?)(?:</string>|[,;])?\s*$"""
)
_QUOTED = re.compile(r"[\"“「]([^\"”」\n]+)[\"”」]")
_PLACEHOLDER = re.compile(r"%?\{+[^{}]*\}+|%\d?\$?[sd]|:[a-z]\w+|<[^<>]*>")
_WIDGETS = "button label link tab menu heading title dialog modal page message banner toast field checkbox option"
_AS_A_LABEL = r"[\"“'`「]{0}\W{{0,3}}[\"”'`」]|\b{0} (?:" + "|".join(_WIDGETS.split()) + r")\b|\bsays {0}\b"


class _Entry(NamedTuple):
    words: int  # of its text
    file: File
    line: int
    key: list[str]  # from the outermost part


def label_leads(view: View, query: Query) -> Iterator[Lead]:
    if not view.snapshot.facts["has_labels"].any():
        return
    text = query.text[:MAX_PROMPT_CHARS]
    keys = keys_of(Field.TEXT, dict.fromkeys(terms_in(" ".join(_QUOTED.findall(text))) or terms_in(text))).tolist()
    entries = [entry for file in _catalogues(view, keys) for entry in _entries(view, file, keys, text)]
    entries.sort(key=lambda entry: -entry.words)
    finder = Finder(view)
    longest = {".".join(entry.key): entry for entry in reversed(entries) if entry.words == entries[0].words}
    leads = (
        Lead(f"The label with the key {name}", "is at", (*users, (entry.file.path, entry.line)))
        for name, entry in list(reversed(longest.items()))[: 2 * MAX_KEYS]
        if (users := _users(finder, entry))
    )
    yield from islice(leads, MAX_KEYS)


def _catalogues(view: View, keys: list[int]) -> list[File]:
    """The files of labels with most of the words on one line. Keys are English in all, so English wins a tie."""
    snapshot = view.snapshot
    found = snapshot.postings.find(np.array(keys, np.uint32))
    rarity = rarity_of(sums(found.key, None, len(keys)), len(snapshot.files))
    merits = sums(found.slot, rarity[found.key], len(snapshot.files)) * snapshot.facts["has_labels"]
    merits *= np.where(snapshot.facts["role"] == Role.CONFIG, 1.5, 1)
    best = [(file, merits[slot]) for slot in largest(merits, MAX_WEIGHED) if (file := view.at(slot))]
    by_name: dict[str, File] = {}  # where each language has a folder, one of each name is enough
    for file, _ in sorted(best, key=lambda pair: (-pair[1], len(pair[0].path))):
        by_name.setdefault(file.path.rpartition("/")[2], file)
    return sorted(islice(by_name.values(), MAX_COMPARED), key=lambda file: -max(_by_line(file, keys).values()))[
        :MAX_CATALOGUES
    ]


def _by_line(file: File, keys: list[int]) -> Counter[int]:
    return Counter(line for key in keys for line in file.document.lines_of(key).tolist())


def _entries(view: View, file: File, keys: list[int], prompt: str) -> Iterator[_Entry]:
    """Those whose text the prompt holds: a short one only if the prompt uses it as a label."""
    lines = view.lines(file) if file.is_legible else []
    counts = _by_line(file, keys if lines else [])
    spoken = f" {' '.join(WORD.findall(prompt))} "
    for index in sorted(counts, key=lambda index: (-counts[index], len(lines[index])))[:MAX_LINES]:
        entry = _ENTRY.match(lines[index][:500])
        words = max(map(WORD.findall, _PLACEHOLDER.split(entry[5])), key=len) if entry else []
        label = " ".join(words)
        if words and f" {label} ".lower() in spoken.lower():
            is_plain = len(words) > 3 or (len(words) > 1 and label in spoken[2:] and not label.islower())
            if is_plain or re.search(_AS_A_LABEL.format(r"\W{1,3}".join(words)), prompt, re.IGNORECASE):
                yield _Entry(len(words), file, index + 1, _key_at(lines, index, file.path))


def _key_at(lines: list[str], index: int, path: str) -> list[str]:
    """The key on the line, after those of the less indented lines above it."""
    parts: list[str] = []
    indent = len(lines[index])
    for line in reversed(lines[: index + 1]):
        if line[:indent].strip() and (entry := _ENTRY.match(line[:500])):
            parts.insert(0, entry[2] or entry[3] or entry[4])
            indent = len(entry[1])
        if not indent:
            break
    return parts[1:] if len(parts) > 1 and parts[0][:2] == locale_of(path) and parts[0][2:3] in "-_" else parts


def _users(finder: Finder, entry: _Entry) -> list[tuple[str, int]]:
    """Where code has the key. It may put the file's name first, or leave out parts that it has elsewhere."""
    namespace = entry.file.path.rpartition("/")[2].partition(".")[0]
    forms = [([namespace, *entry.key], []), *((entry.key[at:], entry.key[:at]) for at in range(len(entry.key)))]
    for inner, left_out in forms:
        key = ".".join(inner)
        outer = set(terms_in(" ".join(left_out)))
        written = re.compile(rf"[\"'`.:]{re.escape(key)}(?:[\"'`]|(?![\w.]| \w))")
        found = finder.find(key, MAX_FILES_READ, partial(_may_use, outer))
        places = [
            (hit.file.path, numbers[0])
            for hit in found.hits
            if (numbers := [number for number in hit.numbers if written.search(hit.lines[number - 1])])
        ]
        if places := [place for place in places if outer <= set(terms_in(place[0]))] or places:
            return places if len(places) <= MAX_USERS and not found.unread else []
    return []


def _may_use(outer: set[str], file: File) -> bool:
    missing = keys_of(Field.TEXT, outer - set(terms_in(file.path))).tolist() if outer else []
    return all(len(file.document.lines_of(key)) for key in missing) and file.role == Role.SOURCE
