"""A snapshot, less what the user's deny rules cover."""

from dataclasses import dataclass

from ctxroute.errors import CtxrouteError
from ctxroute.privacy.deny import DenyRules
from ctxroute.privacy.redact import redact
from ctxroute.text.wrapper import printable
from ctxrouted.index.keys import Field, keys_of
from ctxrouted.index.loader import File
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.pack.packer import Sources
from ctxrouted.pack.render import numbered

MAX_REFERENCES = 200


@dataclass(frozen=True)
class Reference:
    path: str
    line: int
    kind: str  # "definition" or "use"
    text: str


@dataclass(frozen=True)
class View:
    snapshot: Snapshot
    denied: DenyRules

    def files(self) -> dict[int, File]:
        return {
            slot: file for slot, file in enumerate(self.snapshot.files) if file and not self.denied.covers(file.path)
        }

    def file(self, path: str) -> File:
        if not (file := self.snapshot.file(path)) or self.denied.covers(path):
            raise CtxrouteError(f"{printable(path)} is not in the index; `ctxroute explain --file PATH x` says why")
        return file

    def lines(self, file: File, numbers: list[int]) -> list[str]:
        """Numbered and redacted. None at all if the file has changed since it was indexed."""
        sources = Sources(self.snapshot.root)
        ranges = [(number, number) for number in sorted(set(numbers))]
        return list(numbered(file.path, sources.lines[file.path], ranges)) if sources.is_fresh(file) else []

    def outline(self, path: str) -> str:
        file = self.file(path)
        symbols = [symbol for symbol in file.document.all_symbols() if symbol.kind != "constant" or symbol.parent < 0]
        numbers = [line for symbol in symbols for line in range(symbol.line, min(symbol.body, symbol.line + 3) + 1)]
        return "\n".join([heading(file), *self.lines(file, numbers)])

    def references(self, symbol: str) -> list[Reference]:
        """By name alone: `Cart.total` finds every `total`."""
        name = symbol.replace("::", ".").removesuffix("()").rpartition(".")[2]
        found: list[Reference] = []
        for kind, field in (("definition", Field.DEFINES), ("use", Field.REFERS)):
            keys = keys_of(field, [name])
            for file in sorted(
                map(self.snapshot.at, self.snapshot.postings.find(keys).slot), key=lambda file: file.path
            ):
                if len(found) < MAX_REFERENCES and not self.denied.covers(file.path):
                    rows = (
                        row.partition("\t")
                        for row in self.lines(file, (file.document.lines_of(int(keys[0])) + 1).tolist())
                    )
                    found += [
                        Reference(file.path, int(number), kind, text.strip())
                        for number, _, text in rows
                        if name in text
                    ]
        return found[:MAX_REFERENCES]


def heading(file: File) -> str:
    return redact(printable(file.path))
