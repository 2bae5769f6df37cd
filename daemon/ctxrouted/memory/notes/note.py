"""A stored note: how it reads, and whether it may be shown."""

import time
from typing import NamedTuple

from ctxroute.privacy.origins import known
from ctxroute.privacy.visibility import Visibility
from ctxroute.text.wrapper import printable

FILES_NAMED = 4


class Note(NamedTuple):
    id: str
    at: float
    session: str
    failed: bool
    command: str
    extract: str
    summary: str | None
    fixed_by: str | None
    origins: str  # a line each

    @property
    def text(self) -> str:
        date = time.strftime("%Y-%m-%d", time.localtime(self.at))
        result = (self.summary or self.extract).rstrip(".")
        return f"On {date}, `{self.command}` {'failed' if self.failed else 'ran'}: {result}.{self._ending()}"

    @property
    def all_origins(self) -> set[str]:
        """With the files whose edits ended the failure."""
        return known((self.fixed_by or "").split("\n")).union(self.origins.splitlines())

    def is_shown(self, visibility: Visibility) -> bool:
        return not visibility.hides_text(self.summary or self.extract, self.all_origins)

    def _ending(self) -> str:
        if not self.fixed_by:
            return "" if self.fixed_by is None else " It passed later."
        files = self.fixed_by.split("\n")
        more = f" and {len(files) - FILES_NAMED} more" if len(files) > FILES_NAMED else ""
        return f" It passed after edits to {', '.join(map(printable, files[:FILES_NAMED]))}{more}."


COLUMNS = ", ".join(Note._fields)
