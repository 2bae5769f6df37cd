"""How much may be sent."""

import re
from dataclasses import dataclass

PART_CHARS = 9300  # the host takes 10,000 from each hook
MAX_PARTS = 3
SPARE_CHARS = 1300  # left in the shortest part, for what guardrails and plugins add
CHARS_PER_TOKEN = 4  # the ceiling in characters follows the one in tokens at this rate

# Counting these comes within about 8% of cl100k on source code.
_TOKEN = re.compile(r" ?[A-Z]?[a-z]{1,10}| ?[A-Z]{1,5}|[_.][a-z]{1,10}|\d{1,3}| ?[!-/:-@\[-`{-~]{1,3}\n*|\s+|.")


def estimate_tokens(text: str) -> int:
    return len(_TOKEN.findall(text))


@dataclass(frozen=True)
class Budget:
    tokens: int
    parts: int = 1  # one for each hook that the host runs

    @property
    def chars(self) -> int:
        return min(self.tokens * CHARS_PER_TOKEN, self.parts * PART_CHARS - SPARE_CHARS)
