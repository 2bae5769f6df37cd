"""A ranking to the text that is injected. No line is sent that the disk does not hold at this moment."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ctxroute.repo.sources import Reader, decode, split_lines
from ctxroute.text.wrapper import utf16_length, wrap
from ctxrouted.index.loader import File, digest_of
from ctxrouted.memory.seen import Seen, marker
from ctxrouted.pack.budget import Budget, estimate_tokens
from ctxrouted.pack.plan import Tier, plan
from ctxrouted.pack.render import Excerpt, render
from ctxrouted.pack.repeats import now_seen, without_repeats
from ctxrouted.rank.ranking import Ranking

NEEDS_CODE = 0.65  # past even odds: needless text costs more than a search that the agent makes itself

_PINNED = marker("pinned")


@dataclass(frozen=True)
class Audience:
    """Whom the text is for."""

    seen: Seen = field(default_factory=Seen)
    prefix: str = ""  # leads from the agent's folder down to the project, if that lies below it


@dataclass(frozen=True)
class Packed:
    text: str = ""
    excerpts: tuple[Excerpt, ...] = ()
    tiers: dict[str, Tier] = field(default_factory=dict)  # of the files that the text shows or names
    stale: tuple[str, ...] = ()  # left out, because they have changed since they were indexed
    seen: dict[str, list[int]] = field(default_factory=dict)  # what it adds to the agent's window
    tokens: int = 0  # estimated


def pack(
    root: Path,
    ranking: Ranking,
    budget: Budget,
    audience: Audience,
    pinned: Sequence[File] = (),
    remarks: Sequence[str] = (),
) -> Packed:
    """`remarks` are blocks of plain text that go last, within the same budget."""
    ranking = ranking if ranking.needs_code >= NEEDS_CODE else Ranking()
    pinned = [file for file in pinned if not audience.seen.holds(file.path, _PINNED)]
    sources, chars = Sources(root), budget.chars - sum(map(len, remarks))
    while chars > 0:
        planned = [part for part in plan(ranking, chars, pinned) if sources.is_fresh(part.file)]
        parts = without_repeats(planned, sources.lines, audience.seen)
        blocks, excerpts = render(parts, sources.lines, audience.prefix)
        text = wrap([*blocks, *remarks])
        tokens = estimate_tokens(text)
        used = max(utf16_length(text) / budget.chars, tokens / budget.tokens)
        if used <= 1:
            seen = now_seen(parts, excerpts, sources.lines)
            for part in planned:
                seen[part.file.path] += _PINNED if part.code and part.file in pinned else []
            return Packed(
                text, tuple(excerpts), {p.file.path: p.tier for p in parts}, tuple(sources.stale), seen, tokens
            )
        # The plan counts characters, and only roughly. Dense text reaches the limit on tokens first.
        chars = int(min(chars, len(text)) / used * 0.98)
    return Packed()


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
