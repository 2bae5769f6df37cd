from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    """`detail` and `fix` may hold paths and text from the user's files. `check` and `level` never do."""

    check: str
    level: Literal["ok", "warn", "fail"]
    detail: str
    fix: str = ""
