"""What a replayed agent has been sent, and which of its look-ups that would have spared."""

import re
from collections import Counter, defaultdict

from ctxrouted.reports.benchmark.stage import Stage
from ctxrouted.reports.benchmark.turns import Step

COVERED = 0.9  # of a read's lines, for it to count as spared

_CODE_LINE = re.compile(r" *(\d+)\t(.*)")
_WORD = re.compile(r"[^\s:,`'\"]+")


class Window:
    """One agent's context. It is read from the text sent, so the scores take nothing on the engine's word."""

    def __init__(self, stage: Stage) -> None:
        self.named: set[str] = set()
        self.opened: set[str] = set()  # by the agent itself
        self._stage = stage
        self._lines: defaultdict[str, set[tuple[int, str]]] = defaultdict(set)

    def take(self, text: str) -> Counter[str]:
        """Note the paths and the code in a text, and return the characters of code by file."""
        chars: Counter[str] = Counter()
        path = ""
        for row in text.split("\n"):
            line = _CODE_LINE.fullmatch(row)
            if line and path:
                self._lines[path].add((int(line[1]), line[2].strip()))
                chars[path] += len(row) + 1
            elif paths := [word for word in _WORD.findall(row) if word in self._stage.tree]:
                self.named.update(paths)
                path = paths[0]
        return chars

    def spares(self, step: Step, needed: set[str]) -> bool:
        """Whether a read's lines were sent, or a search led only to needed files that were named."""
        if step.do == "search":
            led_to = (step.found.keys() & needed) - self.opened
            return bool(led_to) and led_to <= self.named
        sent = self._sent(step.path)
        first, last = step.lines or (1, max(sent, default=0))
        wanted = [was_sent for number, was_sent in sent.items() if first <= number <= last]
        return bool(wanted) and sum(wanted) >= COVERED * len(wanted)

    def shows_edit(self, path: str, changed: list[int]) -> bool:
        """Whether a changed line was sent, or the one after it, since an insertion lies between two."""
        sent = self._sent(path)
        return any(sent.get(number) or sent.get(number + 1) for number in changed)

    def _sent(self, path: str) -> dict[int, bool]:
        """For each line that is not blank, whether it was sent as it now stands."""
        lines = enumerate(map(str.strip, self._stage.lines(path)), 1)
        return {number: (number, line) in self._lines[path] for number, line in lines if line}
