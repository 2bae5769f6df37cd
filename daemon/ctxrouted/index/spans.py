"""Cutting a file into spans: a function where it is short enough, else windows that break at natural places."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

from ctxrouted.index.syntax.records import Symbol

WHOLE_LINES = 30  # a symbol up to this long stays in one piece
WINDOW_LINES = 18
LONG_COMMENT_LINES = 7
MAX_CHARS = 1600
SMALL_CONSTANT_LINES = 4  # shorter constants and keys stay with their neighbours

Cut = tuple[int, int, int]  # first line, last line, index of the symbol or -1


def cut(lines: list[str], symbols: list[Symbol], comments: list[tuple[int, int]]) -> list[Cut]:
    """Spans in order that cover every line with text on it."""
    cutter = _Cutter(lines, comments)
    return [span for start, end, symbol in _regions(len(lines), symbols) for span in cutter.windows(start, end, symbol)]


def _regions(line_count: int, symbols: list[Symbol]) -> Iterator[Cut]:
    """Each stretch of lines with the innermost symbol that gets spans of its own."""
    position, around = 1, [(line_count, -1)]
    for index, symbol in (*enumerate(symbols), (-1, None)):
        start = symbol.start if symbol else line_count + 1
        while around and around[-1][0] < start:
            end, closed = around.pop()
            yield position, end, closed
            position = max(position, end + 1)
        if symbol and around and start >= position and _stands_alone(symbol, symbols, around[-1][1]):
            yield position, start - 1, around[-1][1]
            position = start
            around.append((min(symbol.end, around[-1][0]), index))


def _stands_alone(symbol: Symbol, symbols: list[Symbol], outer_index: int) -> bool:
    if symbol.kind in ("constant", "key") and symbol.end - symbol.start < SMALL_CONSTANT_LINES:
        return False
    if outer_index < 0:
        return True
    outer = symbols[outer_index]
    return symbol.line > outer.line and (outer.kind == "class" or outer.end - outer.start >= WHOLE_LINES)


class _Cutter:
    def __init__(self, lines: list[str], comments: list[tuple[int, int]]) -> None:
        self._long_comments = [(start, end) for start, end in comments if end - start >= LONG_COMMENT_LINES]
        self._lines = lines
        self._chars_before = [0, *accumulate(map(len, lines))]

    def windows(self, start: int, end: int, symbol: int) -> Iterator[Cut]:
        while start <= end:
            if not self._lines[start - 1].strip():
                start += 1
                continue
            limit = end if self._fits(start, end) else min(end, self._end_of_comment(start))
            last = limit if self._fits(start, limit) else self._break(start, limit)
            following = last + 1
            while not self._lines[last - 1].strip():
                last -= 1
            yield start, last, symbol
            start = following

    def _fits(self, start: int, end: int) -> bool:
        return end - start < WHOLE_LINES and self._chars(start, end) <= MAX_CHARS

    def _end_of_comment(self, line: int) -> int:
        """Where a long comment at or just after this line ends, so that the code below it can be sent without it."""
        at = bisect_left(self._long_comments, line, key=lambda comment: comment[1])
        if at < len(self._long_comments) and self._long_comments[at][0] < line + WINDOW_LINES // 2:
            return self._long_comments[at][1]
        return len(self._lines)

    def _chars(self, start: int, end: int) -> int:
        return self._chars_before[end] - self._chars_before[start - 1]

    def _break(self, start: int, end: int) -> int:
        """The last line of a window: the one before the least indented line, best after a blank one."""
        latest = min(start + WINDOW_LINES - 1, max(end - WINDOW_LINES // 3, start))
        while latest > start and self._chars(start, latest) > MAX_CHARS:
            latest -= 1
        return min(range(latest, (start + latest) // 2 - 1, -1), key=self._cost_of_break)

    def _cost_of_break(self, last: int) -> int:
        following = self._lines[last].expandtabs(4) if last < len(self._lines) else ""
        text = following.lstrip()
        if not text or text[0] in ")]}" or text == "end":
            return 1000
        return len(following) - len(text) - (0 if self._lines[last - 1].strip() else 6)
