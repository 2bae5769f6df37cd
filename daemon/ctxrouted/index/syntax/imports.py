"""Which of a project's files an import means."""

from collections.abc import Iterable


class Resolver:
    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = set(paths)

    def resolve(self, importer: str, spec: str) -> list[str]:
        return []
