"""Paths to indexed files: read, look up in the cache, and parse what is new. One loader serves all projects."""

import hashlib
import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import ctxroute.text.terms
from ctxroute.repo.file_types import CODE_LANGUAGES
from ctxroute.repo.roles import Role, role_of
from ctxroute.repo.sources import Reader, is_legible
from ctxroute.storage import Stamp, stamp
from ctxrouted.index.cache import Cache
from ctxrouted.index.dialects import Overrides, language_of
from ctxrouted.index.document import Document
from ctxrouted.index.workers import Workers

BATCH_FILES = 48
UNCACHED_AT_ONCE = 900  # within the values that SQLite takes in one statement
PARALLEL = min(os.cpu_count() or 1, 6)

IsPrivate = Callable[[str], bool]


@dataclass(frozen=True, slots=True, eq=False)
class File:
    path: str
    digest: bytes
    document: Document
    language: str
    is_legible: bool = True  # false for text in an unknown encoding, of which only ASCII parts are sent
    is_private: bool = False  # so nothing that is made from it goes to the disk

    @property
    def role(self) -> Role:
        return role_of(self.path, self.language in CODE_LANGUAGES)


@dataclass(frozen=True, slots=True)
class Loaded:
    path: str
    stamp: Stamp | None
    file: File | None  # None if it is gone, or not text that a person wrote
    parsed: bool  # False if the cache had it


def digest_of(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:16]


class Loader:
    def __init__(self, cache: Cache, workers: Workers) -> None:
        self.cache = cache
        self.workers = workers
        self._threads = ThreadPoolExecutor(PARALLEL, "loader")
        self._format = _fingerprint()
        self._under_way: set[object] = set()

    def cache_key(self, digest: bytes, language: str) -> bytes:
        return self._format + digest + language.encode()

    def load(
        self, root: Path, paths: list[str], cancelled: Callable[[], bool], is_private: IsPrivate, overrides: Overrides
    ) -> Iterator[Loaded]:
        """A few files are done in the caller's thread, so a save never waits for another project's first index."""
        ticket = object()
        self._under_way.add(ticket)
        try:
            if len(paths) <= BATCH_FILES:
                yield from self._load_batch(root, paths, is_private, overrides)
            else:
                yield from self._load_in_parallel(root, paths, cancelled, is_private, overrides)
        finally:
            self._under_way.remove(ticket)
            if not self._under_way:
                if len(paths) > BATCH_FILES:  # a worker that has seen much has grown
                    self.workers.keep(0)
                self.workers.keep(1)  # so that a save does not wait for a process to start

    def document(self, data: bytes, language: str) -> Document:
        """Of content that need not be on the disk."""
        key = self.cache_key(digest_of(data), language)
        encoded = self.cache.get([key]).get(key) or self.workers.parse([(data, language)])[0]
        return Document.decode(encoded)

    def uncache(self, files: list[File]) -> None:
        for first in range(0, len(files), UNCACHED_AT_ONCE):
            self.cache.drop(
                [self.cache_key(file.digest, file.language) for file in files[first : first + UNCACHED_AT_ONCE]]
            )

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        self.workers.keep(0)
        self.cache.close()

    def _load_in_parallel(
        self, root: Path, paths: list[str], cancelled: Callable[[], bool], is_private: IsPrivate, overrides: Overrides
    ) -> Iterator[Loaded]:
        pending: deque[Future[list[Loaded]]] = deque()
        for first in range(0, len(paths), BATCH_FILES):
            if cancelled():
                return
            batch = paths[first : first + BATCH_FILES]
            pending.append(self._threads.submit(self._load_batch, root, batch, is_private, overrides))
            if len(pending) > 4 * PARALLEL:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()

    def _load_batch(self, root: Path, paths: list[str], is_private: IsPrivate, overrides: Overrides) -> list[Loaded]:
        # Stamps come first: a write during the read then shows as a change next time.
        stamps = {path: stamp(f"{root}/{path}") for path in paths}
        reader = Reader(root)
        contents = {path: data for path in paths if (data := reader.read(path)) is not None}
        digests = {path: digest_of(data) for path, data in contents.items()}
        languages = {path: language_of(path, data, overrides) for path, data in contents.items()}
        keys = {path: self.cache_key(digest, languages[path]) for path, digest in digests.items()}
        encoded = self.cache.get(list(keys.values()))
        jobs = {key: (contents[path], languages[path]) for path, key in keys.items() if key not in encoded}
        parsed = dict(zip(jobs, self.workers.parse(list(jobs.values())), strict=True))
        private = {path for path in keys if is_private(path)}
        self.cache.put({key: parsed[key] for path, key in keys.items() if key in parsed and path not in private}, root)
        self.cache.drop([keys[path] for path in private if keys[path] in encoded])
        encoded |= parsed
        files = {}
        for path, key in keys.items():
            document = Document.decode(encoded[key])
            files[path] = File(
                path, digests[path], document, languages[path], is_legible(contents[path]), path in private
            )
        return [Loaded(path, stamps[path], files.get(path), keys.get(path) in parsed) for path in paths]


def _fingerprint() -> bytes:
    """Changes with the code that makes documents, so that no upgrade reads another version's results."""
    here = Path(__file__).parent
    modules = [here / f"{name}.py" for name in ("document", "headings", "keys", "parse", "spans", "strings", "tokens")]
    sources = [*modules, Path(ctxroute.text.terms.__file__), *here.glob("syntax/*.py"), *here.glob("syntax/queries/*")]
    return digest_of(b"".join(path.read_bytes() for path in sorted(sources)))[:6]
