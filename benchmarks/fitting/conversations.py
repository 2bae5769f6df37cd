"""An author's consecutive commits, replayed as the turns of a conversation through the shipped memory."""

import itertools
import random
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ctxroute.repo.git import git
from ctxroute.text.query import parse_query
from ctxrouted.arrays import Bools
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.memory.activity import Access, Kind
from ctxrouted.memory.project import ProjectMemory
from ctxrouted.memory.store import Store
from ctxrouted.rank.memory_signals import MemorySignals
from ctxrouted.rank.network import Features, Networks, as_matrix
from ctxrouted.rank.ranker import find_candidates, memory_features, rank, score
from ctxrouted.rank.ranking import Ranking
from ctxrouted.reports.benchmark.scoring import first_right
from ctxrouted.reports.benchmark.tasks import Task
from fitting.clones import clone_path
from fitting.corpus import Corpus
from fitting.examples import right_spans
from fitting.mining import subject_tasks
from fitting.train import Example
from fitting.variations import CHAT

FOLLOW_UPS = (Path(__file__).parent.parent / "data/follow-ups.txt").read_text().splitlines()
NICKNAMED = ("the {} is broken again", "fix the {} page", "speed up {}", "why does the {} thing fail?", "{} cleanup")
COMMITS = 600
MAX_SCORED_TURNS = 200
MAX_GAP_SECONDS = 24 * 3600
TURN_SECONDS = 300
MAX_TURNS = 8
STRAY_READS = 2  # an agent also opens files that it does not change


@dataclass(frozen=True)
class Turn:
    kind: str  # first, follow-up or unrelated; or one that is made up: vague, chat or nickname
    prompt: str
    plain_rank: int | None  # of the first right file, with no memory
    files: Example
    spans: list[Example]
    gate: Example | None


def replay(corpus: Corpus, repository: str, pin: str, networks: Networks) -> list[Turn]:
    """Return the turns of the conversations up to a pin, with `networks` as the ranker that memory adds to."""
    chance = random.Random(repository)
    turns = []
    conversations = list(_conversations(clone_path(corpus.clones, repository), pin))
    sizes = itertools.accumulate(len(tasks) * (len(tasks) > 1) for _, tasks in reversed(conversations))
    scored = [size <= MAX_SCORED_TURNS for size in sizes][::-1]
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(corpus.loader(repository)) as loader,
        closing(Store(None)) as store,
    ):
        trees = corpus.replay(repository, Path(scratch), loader)
        memory = ProjectMemory(store, trees.root)
        for (began, tasks), is_scored in zip(conversations, scored, strict=True):
            history, tasks = None, [replace(task, repo=repository) for task in tasks]
            for number, task in enumerate(tasks):
                now, siblings = began + number * TURN_SECONDS, []
                if is_scored and len(tasks) > 1:
                    # Work in a conversation is not committed yet, so git history stays as it was at the start.
                    snapshot = trees.visit(task.commit)
                    snapshot = replace(snapshot, history=(history := history or snapshot.history))
                    turns += filter(None, _turns(memory, snapshot, networks, tasks[: number + 1], now, chance))
                    siblings = [p for p in snapshot.slots if any(Path(p).parent == Path(g).parent for g in task.gold)]
                _work(memory, tasks[0].id, task, chance.sample(siblings, min(STRAY_READS, len(siblings))), now)
    return turns


def _conversations(clone: Path, pin: str) -> Iterator[tuple[float, list[Task]]]:
    tasks = subject_tasks(clone, pin, COMMITS)
    names = "\n".join(task.id for task in tasks).encode()
    rows = git(clone, "log", "--no-walk=unsorted", "--stdin", "--format=%ct %ae", stdin=names).splitlines()
    run, began, last_at, last_author = [], 0.0, 0.0, b""
    for task, (at, _, author) in zip(tasks, (row.partition(b" ") for row in rows), strict=True):
        if run and (author != last_author or abs(int(at) - last_at) > MAX_GAP_SECONDS or len(run) == MAX_TURNS):
            yield began, run
            run = []
        began = began if run else max(int(at), began + MAX_TURNS * TURN_SECONDS)
        run.append(task)
        last_at, last_author = int(at), author
    yield began, run


def _work(memory: ProjectMemory, session: str, task: Task, strays: list[str], now: float) -> None:
    memory.begin_turn(session, task.id, parse_query(task.prompt), now)
    reads = [Access(path, Kind.READ) for path in (*strays, *task.gold)]
    edits = [
        Access(path, Kind.EDIT, line, line) for path, lines in task.gold.items() for line in {*lines[:1], *lines[-1:]}
    ]
    memory.record(session, "", task.id, reads + edits, now + 60)


def _turns(
    memory: ProjectMemory, snapshot: Snapshot, networks: Networks, so_far: list[Task], now: float, chance: random.Random
) -> Iterator[Turn | None]:
    *earlier, task = so_far

    def signals_for(prompt: str) -> MemorySignals:
        return memory.signals(memory.conversation(so_far[0].id), parse_query(prompt), snapshot.uncommitted, now)

    is_follow_up = any(path in before.gold for before in earlier for path in task.gold)
    yield _turn(
        "follow-up" if is_follow_up else "unrelated" if earlier else "first",
        task,
        snapshot,
        networks,
        signals_for(task.prompt),
    )
    if earlier:
        vague, chat = (
            replace(earlier[-1], prompt=chance.choice(FOLLOW_UPS)),
            replace(task, prompt=chance.choice(CHAT), gold={}),
        )
        yield _turn("vague", vague, snapshot, networks, signals_for(vague.prompt)) if chance.random() < 0.5 else None
        yield _turn("chat", chat, snapshot, networks, signals_for(chat.prompt))
    if chance.random() < 0.2:  # a word of the person's own that an earlier conversation has tied to these files
        prompt = chance.choice(NICKNAMED).format("".join(chance.choices("bdklmrz", k=3)) + "ox")
        topic = dict.fromkeys(task.gold, chance.uniform(0.25, 0.7))
        yield _turn(
            "nickname", replace(task, prompt=prompt), snapshot, networks, replace(signals_for(prompt), topic=topic)
        )


def _turn(kind: str, task: Task, snapshot: Snapshot, networks: Networks, memory: MemorySignals) -> Turn | None:
    query = parse_query(task.prompt)
    if not (candidates := find_candidates(snapshot, query, lambda _: False, networks, memory)):
        return None
    scores, table = score(candidates, networks), candidates.table
    files, spans, gate = memory_features(candidates, scores, memory).values()
    right, touched = (
        np.array([path in task.gold for path in candidates.paths]),
        right_spans(task, candidates.paths, table),
    )

    def example(
        features: Features, right: Bools, offsets: np.ndarray | float, rows: slice | Bools = slice(None)
    ) -> Example:
        return Example(
            task.repo, 1, tuple(features), as_matrix(features, tuple(features)).T[rows], right[rows], offsets
        )

    own = [table.file == file for file in np.unique(table.file[touched])] if spans else []
    return Turn(
        kind,
        task.prompt,
        _plain_rank(task, snapshot, networks),
        example(files, right, scores.files),
        [example(spans, touched, scores.spans[rows], rows) for rows in own if spans["heat"][rows].any()],
        example(gate, np.array([bool(task.gold)]), scores.gate) if gate else None,
    )


def _plain_rank(task: Task, snapshot: Snapshot, networks: Networks) -> int | None:
    ranking = rank(snapshot, parse_query(task.prompt), lambda _: False, networks) if task.gold else Ranking()
    return first_right([ranked.file.path for ranked in ranking.files], task)
