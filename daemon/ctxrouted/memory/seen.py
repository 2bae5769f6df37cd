"""What is in one agent's context window, so that nothing is sent twice.

Text is known by hashes of its lines and of each pair of neighbouring lines. So a span still counts as seen after the
lines above it have moved, and no longer once a line in it is changed, added or removed.
"""

from collections.abc import Iterable
from itertools import pairwise
from zlib import crc32

_MARKER = 1 << 31


class Seen:
    def __init__(self) -> None:
        self._hashes: dict[str, set[int]] = {}
        self._digests: dict[str, bytes] = {}

    def add(self, path: str, hashes: Iterable[int]) -> set[int]:
        """Returns those that are new."""
        known = self._hashes.setdefault(path, set())
        new = set(hashes) - known
        known |= new
        return new

    def holds(self, path: str, hashes: Iterable[int]) -> bool:
        return path in self._hashes and self._hashes[path].issuperset(hashes)

    def knows(self, path: str) -> bool:
        """Whether anything of the file, if only its path, is in the window."""
        return bool(self._hashes.get(path))

    def holds_ranges(self, path: str, digest: bytes, lines: list[str], ranges: list[list[int]]) -> list[bool]:
        """For each range of the file's present lines, counted from 1, whether the window has it."""
        if not self._hashes.get(path):
            self._digests[path] = digest
            return [False] * len(ranges)
        hashes = hashes_of(lines)
        if self._digests.setdefault(path, digest) != digest:
            # Forget lines that the file no longer has. If they come back, the agent's latest copy is without them.
            self._digests[path] = digest
            present = set(hashes)
            self._hashes[path] = {each for each in self._hashes[path] if each in present or each & _MARKER}
        known = self._hashes[path]
        singles = hashes[: len(lines)]
        pairs = hashes[len(lines) :]
        held = []
        for start, end in ranges:
            is_before_text = bool("".join(lines[end : end + 1]).strip())  # which was not shown with it
            held.append(
                known.issuperset(singles[start - 1 : end]) and known.issuperset(pairs[start - 1 : end - is_before_text])
            )
        return held


def line_hash(line: str) -> int:
    return crc32(line.rstrip().encode(errors="replace")) & ~_MARKER


def hashes_of(lines: list[str]) -> list[int]:
    """A blank line is taken to follow, so that a span which has lost its last line is a different one."""
    singles = list(map(line_hash, lines))
    return singles + [(first * 1_000_003 + second + 1) % _MARKER for first, second in pairwise([*singles, 0])]


def marker(*facts: str) -> list[int]:
    """A hash that stands for something that was said about a file, rather than for its text."""
    return [line_hash("\0".join(facts)) | _MARKER]
