"""Whether ctxroute is helping, from what was recorded."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ctxroute.agents.events import Place
from ctxroute.privacy.visibility import Visibility
from ctxrouted.engine.engine import Engine
from ctxrouted.engine.project import Project
from ctxrouted.memory import efforts, journal, plugin_events, touches
from ctxrouted.memory.activity import Kind
from ctxrouted.memory.efforts import Effort
from ctxrouted.memory.store import Store
from ctxrouted.reports.benchmark.scoring import percent

MAX_FILES = 5
MIN_CONVERSATIONS = 5  # on each side, for an interval that means something


def report(engine: Engine, place: Place, root: Path | None, since: float) -> dict[str, Any]:
    """The figures of one project, or of all."""
    store = Project(engine, root, place).store if root else engine.memory.store
    work = efforts.since(store, root, since)
    held_out = {effort.session for effort in work if effort.held_out}
    turns = [turn for turn in reversed(journal.latest(store, root, since=since)) if turn.session not in held_out]
    searches = [effort.searches for effort in work if effort.edited and not effort.held_out]
    events = plugin_events.counts(store, root, since)
    visibility = {turn.project: Visibility(Path(turn.project), place) for turn in turns}
    latency = np.percentile([turn.milliseconds for turn in turns], [50, 95]).round(1).tolist() if turns else [None] * 2
    return {
        "prompts": len(turns),
        "answered": sum(turn.tokens > 0 for turn in turns),
        "tokens_sent": sum(turn.tokens for turn in turns),
        **_use_of_files(store, turns, since, visibility),
        "searches_before_first_edit": round(statistics.mean(searches), 1) if searches else None,
        "latency_ms": dict(zip(("p50", "p95"), latency, strict=True)),
        "guardrails": [{"plugin": plugin, "kind": kind, "count": count} for (plugin, kind), count in events.items()],
        "holdout": _holdout(work) if held_out else None,
    }


def _use_of_files(
    store: Store, turns: list[journal.Turn], since: float, visibility: dict[str, Visibility]
) -> dict[str, Any]:
    """Each file counts once in a conversation: as foreseen if it was sent or named before its first edit."""
    sent: dict[tuple[str, str, str], float] = {}
    for turn in turns:
        for path in turn.sent:
            sent.setdefault((turn.project, turn.session, path), turn.at)
    conversations = {(turn.project, turn.session) for turn in turns}
    edits = {key: at for key, at in touches.first_times(store, Kind.EDIT, since).items() if key[:2] in conversations}
    useful = edits.keys() | touches.first_times(store, Kind.READ, since).keys()
    shown = [key for key in sent if not visibility[key[0]].hides(key[2])]
    return {
        "files_edited": len(edits),
        "edited_and_sent_percent": percent([sent.get(key, math.inf) <= at for key, at in edits.items()]),
        "best_files": dict(Counter(key[2] for key in shown if key in useful).most_common(MAX_FILES)),
        "worst_files": dict(Counter(key[2] for key in shown if key not in useful).most_common(MAX_FILES)),
    }


def _holdout(work: list[Effort]) -> dict[str, Any]:
    """Conversations are what is drawn at random, so each is one observation."""
    by_session = defaultdict(list)
    for session, held_out, calls, _, _, context in work:
        by_session[session, bool(held_out)].append((calls, context))
    measures: dict[str, Callable[[list[tuple[int, int]]], float | None]] = {
        "tool_calls_per_prompt": lambda rows: statistics.mean(calls for calls, _ in rows),
        "context_tokens": lambda rows: max(context for _, context in rows) or None,
    }
    return {
        name: _compared(
            *(
                [v for (_, side), rows in by_session.items() if side == held and (v := measure(rows)) is not None]
                for held in (False, True)
            )
        )
        for name, measure in measures.items()
    }


def _compared(routed: list[float], held_out: list[float]) -> dict[str, Any]:
    """With a 95% bootstrap interval for the difference of the means."""
    interval = None
    if min(len(routed), len(held_out)) >= MIN_CONVERSATIONS:
        chance = np.random.default_rng(0)
        first, second = (chance.choice(values, (2000, len(values))).mean(axis=1) for values in (routed, held_out))
        interval = np.percentile(first - second, [2.5, 97.5]).round(1).tolist()
    sides = {"with": routed, "without": held_out}
    means = {
        side: {"conversations": len(v), "mean": round(statistics.mean(v), 1) if v else None}
        for side, v in sides.items()
    }
    return means | {"difference_interval": interval}
