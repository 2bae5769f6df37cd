"""The record of where the fitted files came from. It holds no task's text and no local path."""

import hashlib
import platform
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

import ctxroute
import ctxrouted
from ctxroute.errors import CtxrouteError
from ctxroute.repo.git import git
from ctxrouted.reports.benchmark.tasks import Task
from ctxrouted.reports.benchmark.turns import Turn
from fitting.corpus import Corpus
from fitting.manifest import Group, Manifest

_CLIENT = Path(ctxroute.__file__).parent
_DAEMON = Path(ctxrouted.__file__).parent


def provenance(manifest: Manifest, corpus: Corpus, turns: list[Turn]) -> dict[str, Any]:
    """Describe everything that a fit depends on."""
    return {
        "project": _project(),
        "platform": {"machine": platform.machine(), "python": platform.python_version(), "numpy": np.__version__},
        "model": {"name": corpus.model.name, "sha256": model_hash(corpus.model)},
        "pins": manifest.pins,
        "mirrors": manifest.mirrors,
        "tasks": _task_sets(corpus),
        "turns": {
            "by_repository": dict(sorted(Counter(turn.repo for turn in turns).items())),
            "sha256": hashlib.sha256(msgspec.json.encode(turns)).hexdigest(),
        },
        "made_up": msgspec.to_builtins(manifest.made_up),
        "recipes": msgspec.to_builtins(manifest.recipes),
        "forests": msgspec.to_builtins(manifest.forests),
    }


def hash_of_files(paths: Iterable[Path]) -> str:
    """Return the SHA-256 of the files' contents, joined in the order of their paths."""
    digest = hashlib.sha256()
    for path in sorted(paths):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def model_hash(model: Path) -> str:
    """Return the hash of a model's table, tokenizer and settings."""
    tables = list(model.glob("*.safetensors"))
    if not tables:
        raise CtxrouteError(f"{model} holds no model2vec model; stand_in_model.py builds one")
    return hash_of_files([*tables, *model.glob("*.json")])


def index_version(model: Path) -> str:
    """Return a name that changes with the model, and with the code that lists, reads and indexes files."""
    folders = (_DAEMON / "index", _CLIENT / "repo", _CLIENT / "text")
    paths = [path for folder in folders for path in folder.rglob("*")]
    code = hash_of_files(path for path in paths if path.is_file() and path.suffix != ".pyc")
    return f"{model_hash(model)[:8]}-{code[:8]}"


def _project() -> dict[str, Any]:
    commit = git(_DAEMON, "rev-parse", "HEAD") or b""
    changes = git(_DAEMON, "status", "--porcelain")
    return {"commit": commit.decode().strip() or None, "modified": bool(changes)}


def _task_sets(corpus: Corpus) -> list[dict[str, Any]]:
    groups: dict[Group, list[Task]] = defaultdict(list)
    for case in corpus.cases:
        if case.group.fitted:
            groups[case.group].append(case.task)
    described = []
    for group, tasks in groups.items():
        digest = hashlib.sha256(msgspec.json.encode(tasks)).hexdigest()
        described.append(msgspec.to_builtins(group) | {"count": len(tasks), "sha256": digest})
    return described
