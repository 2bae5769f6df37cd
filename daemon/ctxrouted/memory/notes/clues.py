"""The words by which a note is recalled. A strong clue is enough alone; weak ones must come in pairs."""

import builtins
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ctxroute.text.terms import STOP_WORDS, is_compound

STRONG, WEAK, COMMON_ERROR = "!", "+", "?"
MAX_SHARING = 5  # a clue that more kinds of note have tells none of them apart
MESSAGE_WORDS = 6  # a message this long, repeated word for word, is the same error
END_CHARS = 4000  # read from each end of a prompt

_COMMON_ERRORS = {name.lower() for name in dir(builtins) if name.endswith(("Error", "Exception", "Warning"))} | set(
    """assertionfailederror calledprocesserror enoent illegalargumentexception illegalstateexception ioexception
    nomethoderror nullpointerexception rangeerror referenceerror runtimeexception validationerror""".split()
)
_PLAIN = STOP_WORDS | {name.lower() for name in dir(builtins)}
_PLAIN |= set(
    """assert_eq assertequal build code data error errors file fix github javascript main name node_modules nonetype
    null number redacted string test tests tobe toequal typescript undefined value""".split()
)
_WORD = re.compile(r"\w{3,80}", re.ASCII)
_NAMED = re.compile(r"test_\w+_\w+|[Tt]est[A-Z]\w+|\w+(?:Error|Exception|Warning)|[A-Z]{1,3}\d{4}|ERR_\w+|ECONN\w+")
_TEST_NAME = re.compile(r"(?:::|FAIL: |ERROR: )(\w+_\w+)(?![\w:.])", re.ASCII)
_QUOTED = re.compile(r"['\"`‘](\w{3,80})['\"`’]", re.ASCII)
_FILE = re.compile(r"(\w+)\.[a-z]{1,4}\b", re.ASCII)
_FOLDED = bytes(ord(c.lower()) if c.isascii() and (c.isalnum() or c in "_\n") else 32 for c in map(chr, range(256)))


def clues_of(lines: Sequence[str]) -> str:
    """Each clue after its mark, a line each."""
    text = "\n".join(lines)
    tests, quoted, files = (set(pattern.findall(text)) for pattern in (_TEST_NAME, _QUOTED, _FILE))
    clues = set()
    for word in _WORD.findall(text):
        if (lower := word.lower()) in _COMMON_ERRORS:
            clues.add(COMMON_ERROR + lower)
        elif lower not in _PLAIN and (word in quoted or is_compound(word) or _NAMED.fullmatch(word)):
            is_strong = word in tests or (_NAMED.fullmatch(word) and word not in files)
            clues.add((STRONG if is_strong else WEAK) + lower)
    messages = (_folded(line).split() for line in lines[:2])
    clues |= {STRONG + " ".join(words) for words in messages if sum(map(str.isalpha, words)) >= MESSAGE_WORDS}
    return "\n".join(sorted(clues))


class ClueIndex:
    def __init__(self, notes: Iterable[tuple[str, str]]) -> None:
        """`notes` are ids with their clues, the most useful first."""
        self._ids: dict[str, list[str]] = {}  # a failure that returns day after day is one kind of note
        for note_id, clues in notes:
            self._ids.setdefault(clues, []).append(note_id)
        self._order = {clues: order for order, clues in enumerate(self._ids)}
        self._kinds: dict[str, list[tuple[str, str]]] = {}
        for clues in self._ids:
            for clue in clues.splitlines():
                self._kinds.setdefault(clue[1:], []).append((clue[0], clues))

    def matches(self, text: str) -> list[str]:
        """The ids of the notes that `text` clearly bears on, best first."""
        if not self._kinds:
            return []
        folded = _folded(text if len(text) <= 2 * END_CHARS else f"{text[:END_CHARS]}\n{text[-END_CHARS:]}")
        said = {*folded.split(), *(" ".join(line.split()) for line in folded.split("\n"))}
        scores: Counter[str] = Counter()
        for clue in (said & self._kinds.keys()) - _COMMON_ERRORS:
            if len(kinds := self._kinds[clue]) <= MAX_SHARING:
                for mark, clues in kinds:
                    scores[clues] += 2 if mark == STRONG else 1
        errors = [COMMON_ERROR + name for name in said & _COMMON_ERRORS]
        scores.update([clues for clues in scores if any(error in clues for error in errors)])
        best = sorted((clues for clues in scores if scores[clues] >= 2), key=lambda c: (-scores[c], self._order[c]))
        return [note_id for clues in best for note_id in self._ids[clues]]


def _folded(text: str) -> str:
    # A byte table is several times quicker than a regular expression, and this runs on every prompt.
    return text.encode(errors="replace").translate(_FOLDED).decode()
