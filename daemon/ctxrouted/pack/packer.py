"""A ranking to the text that is injected. No line is sent that the disk does not hold at this moment."""

from dataclasses import dataclass, field
from pathlib import Path

from ctxroute.sources import Reader, decode, split_lines
from ctxroute.wrapper import wrap
from ctxrouted.index.loader import digest_of
from ctxrouted.pack.budget import Budget
from ctxrouted.pack.plan import Part, Tier, plan
from ctxrouted.pack.render import Excerpt, render
from ctxrouted.rank.ranking import Ranking

NEEDS_CODE = 0.6  # a little past even odds: needless text costs more than a search that the agent makes itself


@dataclass(frozen=True)
class Packed:
    text: str = ""
    excerpts: tuple[Excerpt, ...] = ()
    tiers: dict[str, Tier] = field(default_factory=dict)  # of the files that the text shows or names
    stale: tuple[str, ...] = ()  # left out, because they have changed since they were indexed


def pack(root: Path, ranking: Ranking, budget: Budget) -> Packed:
    if not ranking.files or ranking.needs_code < NEEDS_CODE:
        return Packed()
    sources = _Sources(root)
    chars = budget.chars
    while True:
        parts = [part for part in plan(ranking, chars) if sources.is_fresh(part)]
        blocks, excerpts = render(parts, sources.lines)
        text = wrap(blocks)
        used = budget.share_used(text)
        if used <= 1:
            return Packed(text, tuple(excerpts), {part.file.path: part.tier for part in parts}, tuple(sources.stale))
        # The plan counts characters, and only roughly. Dense text reaches the limit on tokens first.
        chars = int(min(chars, len(text)) / used * 0.98)


class _Sources:
    def __init__(self, root: Path) -> None:
        self.lines: dict[str, list[str]] = {}
        self.stale: list[str] = []
        self._reader = Reader(root)

    def is_fresh(self, part: Part) -> bool:
        path = part.file.path
        if path not in self.lines and path not in self.stale:
            data = self._reader.read(path)
            if data is None or digest_of(data) != part.file.digest:
                self.stale.append(path)
            else:
                self.lines[path] = split_lines(decode(data))
        return path in self.lines
