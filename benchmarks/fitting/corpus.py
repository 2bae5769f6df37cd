"""The tuning tasks, each with the index of its tree. Indexing is slow, so it is done once and kept in a folder."""

import gc
import hashlib
import logging
import pickle
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from ctxrouted.index.cache import Cache
from ctxrouted.index.loader import PARALLEL, Loader
from ctxrouted.index.model import Model
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.index.workers import Workers
from ctxrouted.reports.benchmark.replay import Checkout, Replay, hide_recordings
from ctxrouted.reports.benchmark.tasks import Task
from fitting.clones import clone_path
from fitting.manifest import Group

CORPUS_FILE = "corpus.json"

T = TypeVar("T")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Case:
    group: Group
    task: Task


@dataclass(frozen=True)
class Corpus:
    clones: Path
    work: Path
    model: Path
    index_version: str  # indexes of another version are not used
    cases: tuple[Case, ...]

    @staticmethod
    def open(work: Path) -> "Corpus":
        """Return the corpus that was last saved in a work folder, with the indexes that it had then."""
        saved = (work / CORPUS_FILE).read_bytes()
        corpus = msgspec.json.decode(saved, type=Corpus, dec_hook=lambda _, path: Path(path))
        return replace(corpus, work=work)

    def save(self) -> None:
        """Write the cases to the work folder, for `open`."""
        self.work.mkdir(parents=True, exist_ok=True)
        (self.work / CORPUS_FILE).write_bytes(msgspec.json.encode(self, enc_hook=str))

    def only(self, is_wanted: Callable[[Group], bool]) -> "Corpus":
        """Return the corpus of some of the groups, which shares this one's indexes."""
        return replace(self, cases=tuple(case for case in self.cases if is_wanted(case.group)))

    def repositories(self) -> list[str]:
        """Return the repositories that have cases, the one with the most work first."""
        sizes: Counter[str] = Counter()
        for case in self.cases:
            sizes[case.task.repo] += len(case.task.prompt) + 500
        return [repository for repository, _ in sizes.most_common()]

    def each_repository(self, function: Callable[..., list[T]], *arguments: Any) -> list[T]:
        """Join the results of `function(corpus, repository, *arguments)`, run on all cores."""
        with ProcessPoolExecutor(PARALLEL) as pool:
            jobs = [pool.submit(function, self, repository, *arguments) for repository in self.repositories()]
            return [result for job in jobs for result in job.result()]

    def indexed(self, repository: str) -> Iterator[tuple[Case, Snapshot]]:
        """Yield each case with its index, whose files are no longer on the disk."""
        groups = defaultdict(list)
        for case in self.cases:
            if case.task.repo == repository:
                groups[case.group].append(case)
        gc.disable()  # it would walk the whole index again and again
        for cases in groups.values():
            snapshots = self.snapshots(repository, [case.task.commit for case in cases])
            yield from zip(cases, snapshots, strict=True)

    def on_disk(self, repository: str) -> Iterator[tuple[Case, Snapshot]]:
        """Yield each case with its index, while its tree is checked out."""
        with tempfile.TemporaryDirectory() as scratch:
            checkout = Checkout(clone_path(self.clones, repository), Path(scratch))
            for case, snapshot in self.indexed(repository):
                checkout.go_to(case.task.commit)
                yield case, replace(snapshot, root=checkout.root)

    def replay(self, repository: str, scratch: Path, loader: Loader) -> Replay:
        """Return a copy of the repository in `scratch` that can index any of its commits."""
        replay = Replay(clone_path(self.clones, repository), scratch, loader, _model(self.model))
        hide_recordings(replay.root)
        return replay

    def loader(self, repository: str) -> Loader:
        """Return a loader that remembers the files parsed for this repository. The caller closes it."""
        return Loader(Cache(clone_path(self.work / "parsed", repository)), Workers())

    def snapshots(self, repository: str, commits: list[str]) -> list[Snapshot]:
        """Load the index of each commit. They are kept in one file, since they share most of their parts."""
        folder = clone_path(self.work / f"indexes-{self.index_version}", repository)
        digest = hashlib.sha256("".join(commits).encode()).hexdigest()
        path = folder / f"{digest[:12]}.pickle"
        if not path.exists():
            self._index(repository, commits, path)
        with open(path, "rb") as file:
            loader = _Loader(file)
            loader.model = _model(self.model)
            return loader.load()

    def _index(self, repository: str, commits: list[str], path: Path) -> None:
        log.info("indexing %d trees of %s", len(set(commits)), repository)
        with tempfile.TemporaryDirectory() as scratch, closing(self.loader(repository)) as loader:
            replay = self.replay(repository, Path(scratch), loader)
            snapshots = [replay.visit(commit) for commit in commits]
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as file:
            _Saver(file, protocol=5).dump(snapshots)
        Path(file.name).rename(path)


class _Saver(pickle.Pickler):
    def persistent_id(self, value: object) -> str | None:
        return "model" if isinstance(value, Model) else None


class _Loader(pickle.Unpickler):
    model: Model

    def persistent_load(self, _: object) -> Model:
        return self.model


_model = cache(Model)
