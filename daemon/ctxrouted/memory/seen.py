"""What is in one agent's context window, so that nothing is sent twice.

Text is known by hashes of its lines and of each pair of neighbouring lines. So a span still counts as seen after the
lines above it have moved, and no longer once a line in it is changed, added or removed.
"""

from collections.abc import Iterable
from itertools import pairwise
from zlib import crc32


class Seen:
    def __init__(self) -> None:
        self._hashes: dict[str, set[int]] = {}

    def add(self, path: str, hashes: Iterable[int]) -> set[int]:
        """Returns those that are new."""
        known = self._hashes.setdefault(path, set())
        new = set(hashes) - known
        known |= new
        return new

    def holds(self, path: str, hashes: Iterable[int]) -> bool:
        return path in self._hashes and self._hashes[path].issuperset(hashes)


def line_hash(line: str) -> int:
    return crc32(line.rstrip().encode(errors="replace"))


def hashes_of(lines: list[str]) -> list[int]:
    singles = list(map(line_hash, lines))
    return singles + [(first * 1_000_003 + second + 1) & 0xFFFFFFFF for first, second in pairwise(singles)]


def marker(*facts: str) -> list[int]:
    """A hash that stands for something that was said about a file, rather than for its text."""
    return hashes_of(["\0".join(("", *facts))])
