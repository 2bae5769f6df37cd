"""The tuning tasks, each with the index of its tree. Indexing is slow, so it is done once and kept in a folder."""

import gc
import hashlib
import pickle
import tempfile
from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from ctxrouted.index.cache import Cache
from ctxrouted.index.loader import PARALLEL, Loader
from ctxrouted.index.model import Model
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.index.workers import Workers
from ctxrouted.reports.benchmark.replay import Checkout, Replay
from ctxrouted.reports.benchmark.tasks import Task, read_tasks

T = TypeVar("T")


@dataclass(frozen=True)
class Case:
    group: str  # the task file's name
    task: Task


@dataclass(frozen=True)
class Corpus:
    clones: Path
    work: Path
    model: Path
    task_files: tuple[Path, ...]

    def cases(self) -> dict[str, list[Case]]:
        """By repository."""
        cases = defaultdict(list)
        for path in self.task_files:
            for task in read_tasks(path):
                cases[task.repo].append(Case(path.stem, task))
        return cases

    def each_repository(self, function: Callable[..., list[T]], *arguments: Any) -> list[T]:
        """Join the results of `function(corpus, repository, *arguments)`, run on all cores."""
        cases = self.cases()
        with ProcessPoolExecutor(PARALLEL) as pool:
            largest_first = sorted(cases, key=lambda name: -sum(len(case.task.prompt) + 500 for case in cases[name]))
            jobs = [pool.submit(function, self, name, *arguments) for name in largest_first]
            return [result for job in jobs for result in job.result()]

    def _replayed(self, repository: str, cases: list[Case]) -> Iterator[tuple[Case, Snapshot]]:
        loader = Loader(Cache(self.work / f"{_name(repository)}.db"), Workers())
        with tempfile.TemporaryDirectory() as scratch:
            replay = Replay(self.clones / _name(repository), Path(scratch), loader, _model(self.model))
            try:
                yield from ((case, replay.visit(case.task.commit)) for case in cases)
            finally:
                loader.close()

    def indexed(self, repository: str, skip: Container[str] = ()) -> Iterator[tuple[Case, Snapshot]]:
        """Each case with its index, whose files are no longer on the disk."""
        groups = defaultdict(list)
        for case in self.cases()[repository]:
            if case.group not in skip:
                groups[case.group].append(case)
        gc.disable()  # it would walk the whole index again and again
        for cases in groups.values():
            commits = hashlib.sha256("".join(case.task.commit for case in cases).encode()).hexdigest()[:12]
            path = self.work / f"{_name(repository)}-{commits}.pickle"
            if not path.exists():
                with open(path.with_suffix(".part"), "wb") as file:
                    _Saver(file, protocol=5).dump([snapshot for _, snapshot in self._replayed(repository, cases)])
                path.with_suffix(".part").rename(path)
            with open(path, "rb") as file:
                loader = _Loader(file)
                loader.model = _model(self.model)
                yield from zip(cases, loader.load(), strict=True)

    def on_disk(self, repository: str, skip: Container[str] = ()) -> Iterator[tuple[Case, Snapshot]]:
        """Each case with its index, while its tree is checked out."""
        with tempfile.TemporaryDirectory() as scratch:
            checkout = Checkout(self.clones / _name(repository), Path(scratch))
            for case, snapshot in self.indexed(repository, skip):
                checkout.go_to(case.task.commit)
                yield case, replace(snapshot, root=checkout.root)


class _Saver(pickle.Pickler):
    def persistent_id(self, value: object) -> str | None:
        return "model" if isinstance(value, Model) else None


class _Loader(pickle.Unpickler):
    model: Model

    def persistent_load(self, _: object) -> Model:
        return self.model


_model = cache(Model)


def _name(repository: str) -> str:
    return repository.replace("/", "__")
