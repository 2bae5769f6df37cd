"""A plan to the text that is injected. No line is sent that the disk does not hold at this moment."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ctxroute.text.wrapper import CLOSING, OPENING, utf16_length, wrap
from ctxrouted.memory.seen import Seen, hashes_of
from ctxrouted.pack.budget import PART_CHARS, Budget, estimate_tokens
from ctxrouted.pack.plan import Part, Tier, Window
from ctxrouted.pack.render import Block, Excerpt, deal, pointers, render
from ctxrouted.pack.window import NAMED, OUTLINED, AgentWindow, Sources

Planner = Callable[[int, Window], list[Part]]  # given the room in characters

_ROOM_IN_PART = PART_CHARS - len(OPENING) - len(CLOSING) - 2


@dataclass(frozen=True)
class Audience:
    """Whom the text is for."""

    seen: Seen = field(default_factory=Seen)
    prefix: str = ""  # leads from the agent's folder down to the project, if that lies below it


@dataclass(frozen=True)
class Packed:
    texts: tuple[str, ...] = ()  # one for each hook; each stands alone
    excerpts: tuple[Excerpt, ...] = ()
    tiers: dict[str, Tier] = field(default_factory=dict)  # of the files that the text shows or names
    stale: tuple[str, ...] = ()  # left out, because they have changed since they were indexed
    seen: dict[str, list[int]] = field(default_factory=dict)  # what it adds to the agent's window
    tokens: int = 0  # estimated

    @property
    def text(self) -> str:
        return "\n".join(self.texts)


def pack(root: Path, planner: Planner, budget: Budget, audience: Audience, remarks: Sequence[str] = ()) -> Packed:
    """`remarks` are blocks of plain text that go with the code, within the same budget."""
    sources = Sources(root)
    window = AgentWindow(sources, audience.seen)
    room = budget.chars - sum(map(len, remarks))
    while room > 0:
        parts, blocks, excerpts = _render(planner(room, window), sources, audience.prefix)
        blocks += [*map(Block, remarks), *pointers(parts, audience.prefix, is_alone=not blocks and not remarks)]
        texts = tuple(map(wrap, deal(blocks, _ROOM_IN_PART)))
        tokens = sum(map(estimate_tokens, texts))
        chars = sum(map(utf16_length, texts))
        used = max(chars / budget.chars, tokens / budget.tokens)
        if used <= 1 and len(texts) <= budget.parts:
            tiers = {part.file.path: part.tier for part in parts}
            return Packed(texts, tuple(excerpts), tiers, tuple(sources.stale), _seen(parts, excerpts, sources), tokens)
        # The plan counts characters, and only roughly. Dense text reaches the limit on tokens first.
        room = int(min(room, chars) / max(used, 1) * 0.96)
    return Packed()


def _render(planned: list[Part], sources: Sources, prefix: str) -> tuple[list[Part], list[Block], list[Excerpt]]:
    """The parts that come to anything, with their code."""
    parts = []
    blocks = []
    excerpts = []
    for part in planned:
        own, shown = render(part, sources.lines[part.file.path], prefix) if part.spans else ([], [])
        if own or part.pointer:
            parts.append(part)
            blocks += own
            excerpts += shown
    return parts, blocks, excerpts


def _seen(parts: list[Part], excerpts: list[Excerpt], sources: Sources) -> dict[str, list[int]]:
    """What sending these adds to the agent's window, by path."""
    hashes: defaultdict[str, list[int]] = defaultdict(list)
    for excerpt in excerpts:
        hashes[excerpt.path] += hashes_of(sources.lines[excerpt.path][excerpt.start - 1 : excerpt.end])
    for part in parts:
        hashes[part.file.path] += NAMED + OUTLINED * part.with_outline
    return hashes
