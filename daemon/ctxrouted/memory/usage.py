"""How a project's files have been used across conversations: which lately, and which together."""

from collections import defaultdict
from collections.abc import Mapping

from ctxrouted.memory.activity import Kind

MAX_TURN_FILES = 20  # a turn that reads more is exploring, and its later files are not linked
MAX_OPEN_TURNS = 200
MAX_CONVERSATIONS = 30
MAX_CONVERSATION_FILES = 60
FADING = 0.9  # of a conversation's weight, with each that follows it
PRIOR_CONVERSATIONS = 1  # so that the only one so far does not count as all

_WEIGHTS = {Kind.EDIT: 1.0, Kind.READ: 0.5}


class Usage:
    """It hears only of what the agent did. What ctxroute sent would just confirm ctxroute's own guesses."""

    def __init__(self) -> None:
        self._conversations: dict[str, dict[str, float]] = {}  # the files that each opened, the latest last
        self._uses: defaultdict[str, float] = defaultdict(float)
        self._pairs: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
        self._turns: dict[str, dict[str, float]] = {}

    def add(self, session: str, turn: str, path: str, kind: Kind) -> None:
        if kind in _WEIGHTS:
            opened = self._conversations[session] = self._conversations.pop(session, {})
            if path in opened or len(opened) < MAX_CONVERSATION_FILES:
                opened[path] = max(opened.get(path, 0), _WEIGHTS[kind])
            if len(self._conversations) > MAX_CONVERSATIONS:
                del self._conversations[next(iter(self._conversations))]
        files = self._turns.setdefault(f"{session} {turn}", {})
        gain = _WEIGHTS.get(kind, 0) - files.get(path, 0)
        if gain > 0 and (path in files or len(files) < MAX_TURN_FILES):
            self._uses[path] += gain
            for other in files.keys() - {path}:
                self._pairs[path][other] += gain * files[other]
                self._pairs[other][path] += gain * files[other]
            files[path] = _WEIGHTS[kind]
        if len(self._turns) > MAX_OPEN_TURNS:
            del self._turns[next(iter(self._turns))]

    def elsewhere(self, session: str) -> tuple[dict[str, float], dict[str, float], int]:
        """What other conversations did: the share that opened each file, the last one's files, and their number."""
        others = [files for name, files in reversed(self._conversations.items()) if name != session]
        shares: defaultdict[str, float] = defaultdict(float)
        total = PRIOR_CONVERSATIONS + sum(FADING**age for age in range(len(others)))
        for age, files in enumerate(others):
            for path in files:
                shares[path] += FADING**age / total
        return shares, dict(others[0]) if others else {}, len(others)

    def companions(self, seeds: Mapping[str, float]) -> dict[str, float]:
        """For each file, how often it was used in the same turn as the seeds were."""
        scores: defaultdict[str, float] = defaultdict(float)
        for seed, weight in seeds.items():
            for other, together in self._pairs.get(seed, {}).items():
                scores[other] += weight * together / (self._uses[seed] + 1)
        return scores
