"""Recorded conversations, played through the shipped code up to each moment at which it would bet."""

import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby
from pathlib import Path

from ctxroute.text.query import Query, parse_query
from ctxrouted.engine.following import after_answer, after_request, after_round
from ctxrouted.engine.view import View
from ctxrouted.memory.activity import Access, Kind
from ctxrouted.memory.project import ProjectMemory
from ctxrouted.memory.store import Store
from ctxrouted.rank.forecast import Models
from ctxrouted.rank.situation import Read, Round, Search, Situation
from ctxrouted.reports.benchmark.replay import Checkout, trial_visibility
from ctxrouted.reports.benchmark.turns import Step, Turn
from fitting.clones import clone_path
from fitting.corpus import Corpus

# Each repository's turns are dealt into runs of these lengths, each begun with no memory: projects are of all ages.
RUN_TURNS = (40, 130, 200)
SESSION_TURNS = 30  # so that one marathon does not fill a run


@dataclass(frozen=True)
class Moment:
    turn: Turn
    agent: str
    view: View
    situation: Situation
    ahead: list[list[Step]]  # the agent's rounds that are still to come in this turn


def runs_of(turns: Sequence[Turn]) -> dict[str, list[list[Turn]]]:
    """By repository, each run in order of time. Sessions are taken in the order in which they come."""
    sessions: dict[str, dict[str, list[Turn]]] = defaultdict(lambda: defaultdict(list))
    for turn in turns:
        sessions[turn.repo][turn.session].append(turn)
    runs = {}
    for repository, by_session in sessions.items():
        waiting = iter(by_session.values())
        dealt = []
        for length in RUN_TURNS:
            run: list[Turn] = []
            while len(run) < length and (session := next(waiting, None)):
                run += session[: min(SESSION_TURNS, length - len(run))]
            dealt.append(sorted(run, key=lambda turn: turn.time))
        runs[repository] = [run for run in dealt if run]
    return runs


def moments(corpus: Corpus, run: list[Turn], models: Models, with_vectors: bool | None = None) -> Iterator[Moment]:
    """Yield each moment of a run. By default half of its conversations go without an embedding model."""
    repository = run[0].repo
    snapshots = corpus.snapshots(repository, [turn.commit for turn in run])
    with tempfile.TemporaryDirectory() as scratch, closing(Store(None)) as store:
        checkout = Checkout(clone_path(corpus.clones, repository), Path(scratch))
        memory = ProjectMemory(store, checkout.root)
        for turn, snapshot in zip(run, snapshots, strict=True):
            checkout.go_to(turn.commit)
            has_vectors = zlib.crc32(turn.session.encode()) % 2 if with_vectors is None else with_vectors
            snapshot = replace(snapshot, root=checkout.root, vectors=snapshot.vectors if has_vectors else None)
            yield from _play(View(snapshot, trial_visibility(checkout.root), models), memory, turn)


def rounds_of(turn: Turn, agent: str) -> list[list[Step]]:
    own = (step for step in turn.steps if step.agent == agent and step.do != "delegate")
    return [list(steps) for _, steps in groupby(own, lambda step: step.round)]


def _play(view: View, memory: ProjectMemory, turn: Turn) -> Iterator[Moment]:
    yield from _work(view, memory, turn, "", parse_query(turn.prompt))
    for step in turn.steps:
        if step.do == "delegate" and rounds_of(turn, step.id):
            yield from _work(view, memory, turn, step.id, parse_query(step.prompt))
    conversation = memory.conversation(turn.session)
    conversation.trail = after_answer(view, conversation.trail, turn.answer)


def _work(view: View, memory: ProjectMemory, turn: Turn, agent: str, request: Query) -> Iterator[Moment]:
    """Yield one agent's moments: as it is asked, and after each of its rounds."""
    now = datetime.fromisoformat(turn.time).timestamp()
    conversation = memory.conversation(turn.session, agent)
    conversation.begin_turn(turn.id, request)
    conversation.trail = after_request(view, conversation.trail, request)
    rounds = rounds_of(turn, agent)
    for done in range(len(rounds) + 1):
        if done:
            steps = rounds[done - 1]
            searches = [Search(step.pattern, step.found, step.glob) for step in steps if step.do == "search"]
            reads = [Read(step.path, *(step.lines or (0, 0))) for step in steps if step.do == "read"]
            edits = [step.path for step in steps if step.do == "edit"]
            accesses = [Access(path, Kind.READ, first, last) for path, first, last in reads]
            memory.record(turn.session, agent, turn.id, accesses + [Access(path, Kind.EDIT) for path in edits], now)
            conversation.trail = after_round(
                view, conversation.trail, Round(tuple(searches), tuple(reads), tuple(edits))
            )
        situation = Situation(conversation.trail, memory.recall(conversation, request, (), now), bool(agent))
        yield Moment(turn, agent, view, situation, rounds[done:])
        if not done and not agent:
            memory.begin_turn(turn.session, turn.id, request, now)
