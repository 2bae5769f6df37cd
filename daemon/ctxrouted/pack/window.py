"""What an agent has already, as against what the disk holds now."""

from pathlib import Path

import numpy as np

from ctxroute.repo.sources import Reader, decode, split_lines
from ctxrouted.arrays import Bools
from ctxrouted.index.document import SpanColumn
from ctxrouted.index.loader import File, digest_of
from ctxrouted.memory.seen import Seen, marker

NAMED = marker("named")
OUTLINED = marker("outlined")


class Sources:
    """The lines of files that are still as they were indexed."""

    def __init__(self, root: Path) -> None:
        self.lines: dict[str, list[str]] = {}
        self.stale: list[str] = []
        self._reader = Reader(root)

    def is_fresh(self, file: File) -> bool:
        if file.path not in self.lines and file.path not in self.stale:
            data = self._reader.read_any(file.path)
            if data is None or digest_of(data) != file.digest:
                self.stale.append(file.path)
            else:
                self.lines[file.path] = split_lines(decode(data))
        return file.path in self.lines


class AgentWindow:
    def __init__(self, sources: Sources, seen: Seen) -> None:
        self._sources = sources
        self._seen = seen

    def lacks(self, file: File) -> Bools:
        """For each span, whether it may be sent: the agent does not have it, and the disk still does."""
        if not self._sources.is_fresh(file):
            return np.zeros(len(file.document.spans), np.bool_)
        ranges = file.document.spans[:, : SpanColumn.SYMBOL].tolist()
        lines = self._sources.lines[file.path]
        lacking: Bools = ~np.array(self._seen.holds_ranges(file.path, file.digest, lines, ranges))
        if not file.is_legible:  # only ASCII is sure to be read right
            lacking &= np.array(["".join(lines[start - 1 : end]).isascii() for start, end in ranges])
        return lacking

    def has_path(self, file: File) -> bool:
        return self._seen.knows(file.path) or not self._sources.is_fresh(file)

    def has_outline(self, file: File) -> bool:
        return self._seen.holds(file.path, OUTLINED)
