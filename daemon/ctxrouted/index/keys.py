"""Terms and names as 32-bit keys: three bits say where in a file they stood, the rest is a hash.

Hashing spares the index a vocabulary, so workers can number terms without asking anyone.
"""

from collections.abc import Iterable
from enum import IntEnum
from zlib import crc32

import numpy as np

from ctxrouted.arrays import Ints

FIELD_SHIFT = 29
HASH_MASK = (1 << FIELD_SHIFT) - 1


class Field(IntEnum):
    TEXT = 0  # a term anywhere in the file
    NAME = 1  # a term of a name that the file defines
    DEFINES = 2  # a defined name, exactly
    REFERS = 3  # a name that the file calls or uses as a type, exactly
    FOLDER = 4  # a term of the folders above the file
    STEM = 5  # a term of the file's own name
    ENDING = 6  # the last parts of its path, or of the name that it is imported by
    STRING = 7  # part of a URL, a dotted key or a template's name, as a string has it or a path stands for it


def hashed(text: str) -> int:
    return crc32(text.encode(errors="replace")) & HASH_MASK


def keys_of(field: Field, texts: Iterable[str]) -> Ints:
    return in_field(field, np.array([hashed(text) for text in texts], np.uint32))


def in_field(field: Field, hashes: Ints) -> Ints:
    return hashes | np.uint32(field << FIELD_SHIFT)
