"""The tokens of each reply in one config folder's transcripts. Reading may take long, so no hook waits for it."""

import contextlib
import heapq
import os
import time
from collections.abc import Iterator
from pathlib import Path

from ctxroute.agents.claude.transcript import MAX_CATCH_UP_BYTES, Tail
from ctxroute.agents.claude.usage import Spending, spending_in, transcripts_in

# Finding the active transcripts takes a stat of every one, so the more there are, the less often it is done.
REST_PER_SEARCH = 100
MAX_REST_SECONDS = 15
MAX_MESSAGES = 100_000  # about 30 MB: a week of one reply every six seconds


class Ledger:
    def __init__(self, config: Path) -> None:
        self._config = config
        self._tails: dict[str, Tail] = {}
        self._sizes: dict[str, int] = {}
        self._messages: dict[str, Spending] = {}
        self._since = self._next_search = 0.0

    def read(self, since: float) -> list[tuple[float, int]]:
        """The time and the tokens of each reply from `since` on."""
        if since < self._since:  # what was dropped as too old is wanted again
            self._tails, self._sizes, self._next_search = {}, {}, 0
        self._since = since
        if (began := time.monotonic()) >= self._next_search:
            self._search()
            self._next_search = began + min(REST_PER_SEARCH * (time.monotonic() - began), MAX_REST_SECONDS)
        for path in self._tails:
            for line in self._new_lines(path):
                self._add(line)
        kept = [(name, spent) for name, spent in self._messages.items() if spent.at >= since]
        self._messages = dict(heapq.nlargest(MAX_MESSAGES, kept, key=lambda item: item[1].at))
        return [(spent.at, sum(spent.counts)) for spent in self._messages.values()]

    def _search(self) -> None:
        active = [path for path in transcripts_in(self._config) if _modified_at(path) >= self._since]
        self._tails = {path: self._tails.get(path) or Tail(Path(path)) for path in active}
        self._sizes = {path: self._sizes.get(path, 0) for path in active}

    def _new_lines(self, path: str) -> Iterator[bytes]:
        with contextlib.suppress(OSError):
            before, self._sizes[path] = self._sizes[path], os.path.getsize(path)
            # A tail skips a long gap, which a budget must not miss. Reading a line twice does no harm.
            if self._sizes[path] - before > MAX_CATCH_UP_BYTES:
                with open(path, "rb") as file:
                    file.seek(before)
                    yield from file
        yield from self._tails[path].new_lines()

    def _add(self, line: bytes) -> None:
        spent = spending_in(line)
        if spent and spent.at >= self._since:
            # A reply has a line for each block, the early ones with partial counts, and a fork copies them all.
            known = self._messages.get(spent.reply, spent)
            counts = tuple(map(max, spent.counts, known.counts))
            self._messages[spent.reply] = Spending(spent.reply, min(spent.at, known.at), counts)


def _modified_at(path: str) -> float:
    try:
        return os.path.getmtime(path)
    except OSError:
        return 0
