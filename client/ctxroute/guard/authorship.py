"""What a conversation made itself, which it may throw away without asking."""

import os
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

MAX_CALLS = 5000
SLACK_SECONDS = 0.02  # files are stamped by a coarser clock


@dataclass
class Authorship:
    """A file is the conversation's own if it was last written while one of its calls ran, and was clean before that."""

    calls: deque[tuple[float, float]] = field(default_factory=lambda: deque(maxlen=MAX_CALLS))  # when each ran
    inherited: set[str] = field(default_factory=set)  # absolute paths that hold someone else's uncommitted work
    given_up: set[str] = field(default_factory=set)  # the paths whose deletion the user has agreed to

    def was_working(self, at: float, slack: float = SLACK_SECONDS) -> bool:
        return any(start - slack <= at <= end for start, end in reversed(self.calls))

    def made(self, path: str) -> bool:
        """True also for what is not there."""
        try:
            return path not in self.inherited and self.was_working(os.lstat(path).st_mtime)
        except (OSError, ValueError):
            return True

    def inherit(self, paths: Iterable[str]) -> None:
        """Note which of these uncommitted files are someone else's, before a call changes them."""
        self.inherited.update([path for path in paths if not self.made(path)])
