"""The counts of a replay, and the scores that follow from them."""

from dataclasses import astuple, dataclass, field

from ctxrouted.pack.stakes import ROUND_CHARS


@dataclass
class Tally:
    """Counts over one or more turns of an agent."""

    turns: int = 0
    rounds: int = 0  # that only search and read
    spared: int = 0
    sent: int = 0  # characters
    used: int = 0
    needing: int = 0  # turns that open a file for the first time
    named: float = 0  # the sum of their shares of such files that were named
    edits: int = 0  # turns that edit a file not yet opened
    site: int = 0  # those in which a changed line was sent first
    idle: int = 0  # turns with no step
    idle_sent: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)))


@dataclass(frozen=True)
class Score:
    """The main agent's counts, and apart from them the subagents'."""

    main: Tally = field(default_factory=Tally)
    subagents: Tally = field(default_factory=Tally)

    def __add__(self, other: "Score") -> "Score":
        return Score(self.main + other.main, self.subagents + other.subagents)

    def summary(self) -> dict[str, float | None]:
        """Return the scores. Shares are in percent, and a score with nothing to count is None."""
        main = self.main
        return {
            "turns": main.turns,
            "rounds_spared": _percent(main.spared, main.rounds),
            "balance": _mean(ROUND_CHARS * main.spared - main.sent + main.used, main.turns),
            "edit_site": _percent(main.site, main.edits),
            "named": _percent(main.named, main.needing),
            "used": _percent(main.used, main.sent),
            "chars": _mean(main.sent, main.turns),
            "idle_chars": _mean(main.idle_sent, main.idle),
            "sub_rounds_spared": _percent(self.subagents.spared, self.subagents.rounds),
            "sub_used": _percent(self.subagents.used, self.subagents.sent),
        }


def _percent(part: float, whole: int) -> float | None:
    return round(100 * part / whole, 1) if whole else None


def _mean(total: int, count: int) -> int | None:
    return round(total / count) if count else None
