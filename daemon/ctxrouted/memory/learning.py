"""Learning from a finished tool call, whether a hook reports it now or a transcript tells of it later."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path

from ctxroute.agents.claude.transcript import past_events
from ctxroute.agents.events import Action, Event, PromptSubmitted, ToolFinished
from ctxroute.config import switches
from ctxroute.repo.project import find_root
from ctxroute.text.query import parse_query
from ctxrouted.memory.activity import Access, Kind, accesses_of
from ctxrouted.memory.memory import RETENTION, Memory


def learn_from_tool(memory: Memory, root: Path, event: ToolFinished, at: float, *, live: bool = True) -> list[Access]:
    project, accesses = memory.of(root), accesses_of(event, root)
    # What a past conversation still has in its window is unknown, so it is taken to have nothing.
    project.record(
        event.session, event.agent, event.turn, accesses if live else [replace(a, shown="") for a in accesses], at
    )
    if event.call.action == Action.SHELL:
        with project.lock:
            edits = [
                (t.at, t.path) for t in project.conversation(event.session, event.agent).touches if t.kind == Kind.EDIT
            ]
        call, result = event.call, event.result
        memory.notebook.observe(
            root, event.session, call.id, at, call.text, result.output, result.failed, edits, summarise=live
        )
    return accesses


def ingest(memory: Memory, transcript: Path, agent_config: Path, now: float) -> int:
    """Learn from the turns of one conversation that are not known yet, and return how many those were."""
    memory.store.require_on_disk()
    paths = [transcript, *transcript.with_suffix("").glob("subagents/**/*.jsonl")]
    events = chain.from_iterable(past_events(path, agent_config) for path in paths if os.path.isfile(path))
    return _learn(memory, sorted((pair for pair in events if now - pair[0] < RETENTION), key=lambda pair: pair[0]))


def _learn(memory: Memory, events: Iterable[tuple[float, Event]]) -> int:
    root_of, new_turns = cache(find_root), set()
    for at, event in events:
        if (root := root_of(event.place.cwd)) is None or switches.off(root).is_set():
            continue
        if isinstance(event, PromptSubmitted):
            if memory.of(root).begin_turn(event.session, event.turn, parse_query(event.prompt), at):
                new_turns.add((root, event.turn))
        elif isinstance(event, ToolFinished) and (root, event.turn) in new_turns:
            learn_from_tool(memory, root, event, at, live=False)
            memory.notebook.flush()
    return len(new_turns)
