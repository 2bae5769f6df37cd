"""What the earlier commands of a script have made safe, so that its later ones cannot lose it."""

from dataclasses import dataclass, field
from enum import IntEnum


class Share(IntEnum):
    """How much of a repository's uncommitted work."""

    NONE = 0
    TRACKED = 1
    ALL = 2


@dataclass
class Progress:
    """Of one repository."""

    staged: Share = Share.NONE
    committed: Share = Share.NONE
    stashed: Share = Share.NONE
    applied: set[int] = field(default_factory=set)  # stashes, by number
    has_listed_branches: bool = False  # all of them, and not just those that are merged or gone
    kept_branches: set[str] = field(default_factory=set)  # merged or pushed

    @property
    def saved(self) -> Share:
        return max(self.committed, self.stashed)

    def doubt(self) -> None:
        """The script goes on whatever came of it, and a hook may refuse a commit or a push."""
        self.committed = Share.NONE
        self.kept_branches.clear()
