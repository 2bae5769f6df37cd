"""`ctxroute benchmark`: replay a repository's history in a scratch copy."""

import itertools
import os
import socket
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ctxroute import locations
from ctxroute.config.settings import load_settings
from ctxroute.errors import CtxrouteError
from ctxroute.repo.git import git
from ctxrouted.index.cache import Cache
from ctxrouted.index.loader import Loader
from ctxrouted.index.model import ModelSource
from ctxrouted.index.workers import Workers
from ctxrouted.pack.budget import estimate_tokens
from ctxrouted.reports.benchmark.replay import Replay
from ctxrouted.reports.benchmark.scoring import score, summarise
from ctxrouted.reports.benchmark.tasks import Task, mine_tasks, read_tasks

DEFAULT_COMMITS = 100
VOCABULARY_SECONDS = 10


def run(root: Path, task_file: Path | None, count: int | None) -> dict[str, Any]:
    tasks = _tasks_from(task_file, root)[:count] if task_file else _own_tasks(root, count or DEFAULT_COMMITS)
    models = ModelSource(load_settings().model)
    models.request()
    count_tokens, estimated = _token_counter()
    models.wait()
    with tempfile.TemporaryDirectory(prefix="ctxroute-") as scratch:
        (tree := Path(scratch, "tree")).mkdir()
        with closing(Loader(Cache(Path(scratch, "parsed.db")), Workers())) as loader:
            replay = Replay(root, tree, loader, models.model)
            progress = tqdm(tasks, unit=" tasks", leave=False, disable=None)
            outcomes = [score(replay.visit(task.commit), task, count_tokens) for task in progress]
    model = models.name if models.model else None
    return summarise(outcomes) | {"tokens_are_estimates": estimated, "model": model}


def _own_tasks(root: Path, count: int) -> list[Task]:
    if tasks := list(itertools.islice(mine_tasks(root), count)):
        return tasks[::-1]
    raise CtxrouteError(f"{root} has no commit to replay: one needs a subject of three words, and 1 to 3 changed files")


def _tasks_from(path: Path, root: Path) -> list[Task]:
    """A task file may cover many repositories. Those whose commits are here belong to this one."""
    tasks = read_tasks(path)
    asked = "".join(f"{''.join(task.commit.split())}^{{commit}}\n" for task in tasks).encode()
    answers = (git(root, "cat-file", "--batch-check", stdin=asked) or b"").splitlines()
    if kept := [task for task, answer in zip(tasks, answers, strict=False) if b" commit " in answer]:
        return kept
    raise CtxrouteError(f"none of the {len(tasks)} tasks in {path} names a commit of {root}")


def _token_counter() -> tuple[Callable[[str], int], bool]:
    """cl100k if its vocabulary can be had, else an estimate, and whether it is the estimate."""
    import tiktoken

    os.environ.setdefault("TIKTOKEN_CACHE_DIR", f"{locations.cache_folder()}/tiktoken")
    socket.setdefaulttimeout(VOCABULARY_SECONDS)
    try:
        encoding = tiktoken.get_encoding("cl100k_base")
    except (OSError, ValueError):
        return estimate_tokens, True
    return lambda text: len(encoding.encode_ordinary(text)), False
