"""A file's terms with their lines. Each distinct word is split once; the rest of the work is done in C."""

from array import array

import numpy as np

from ctxroute.text.terms import terms_in
from ctxrouted.arrays import Ints
from ctxrouted.index.keys import HASH_MASK, hashed

_LINE_END = HASH_MASK + 1
_BRANCH = HASH_MASK + 2
_BRANCH_WORDS = frozenset(
    b"if elif elsif else unless for while switch case when match try catch except rescue return raise throw".split()
)
_MAX_REMEMBERED = 150_000
_WORD_BYTES = bytes(b if b > 127 or chr(b).isalnum() or b in b"_\n" else ord(" ") for b in range(256))


class _Codes(dict[bytes, bytes]):
    def __missing__(self, word: bytes) -> bytes:
        codes = [_LINE_END] if word == b"\0" else [hashed(term) for term in terms_in(word.decode())]
        if word in _BRANCH_WORDS:
            codes.append(_BRANCH)
        packed = self[word] = array("I", codes).tobytes()
        return packed


_codes = _Codes()


def tokenise(source: bytes) -> tuple[Ints, Ints, Ints]:
    """The hash of every term in valid UTF-8, its line (from 0), and the lines that steer the flow of control."""
    if len(_codes) > _MAX_REMEMBERED:
        _codes.clear()
    words = source.translate(_WORD_BYTES).replace(b"\n", b" \0 ").split()
    stream = np.frombuffer(b"".join(map(_codes.__getitem__, words)), np.uint32)
    lines = (stream == _LINE_END).cumsum()
    is_term = stream <= HASH_MASK
    return stream[is_term], lines[is_term], lines[stream == _BRANCH]
