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
from ctxroute.privacy.visibility import Visibility
from ctxroute.repo.project import find_root
from ctxroute.text.query import parse_query
from ctxrouted.memory.activity import Access, Kind, accesses_of
from ctxrouted.memory.memory import RETENTION, Memory
from ctxrouted.memory.notes.notebook import Run


def learn_from_tool(
    memory: Memory, visibility: Visibility, event: ToolFinished, at: float, *, live: bool = True
) -> list[Access]:
    """Remember the files that the call used, and return them. A shell command may also get a note."""
    project = memory.of(visibility.root)
    accesses = accesses_of(event, visibility.root)
    # What a past conversation still has in its window is unknown, so it is taken to have nothing.
    recorded = accesses if live else [replace(access, shown="") for access in accesses]
    project.record(event.session, event.agent, event.turn, recorded, at)
    call = event.call
    if call.action == Action.SHELL:
        with project.lock:
            touches = project.conversation(event.session, event.agent).touches
            edits = [(touch.at, touch.path) for touch in touches if touch.kind == Kind.EDIT]
        result = event.result
        run = Run(
            event.session, call.id, at, str(event.place.cwd), call.text, result.output, result.failed, edits, live
        )
        memory.notebook.observe(run, visibility)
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
        if (root := root_of(event.place.cwd)) is None or switches.why_off(root):
            continue
        if isinstance(event, PromptSubmitted):
            if memory.of(root).begin_turn(event.session, event.turn, parse_query(event.prompt), at):
                new_turns.add((root, event.turn))
        elif isinstance(event, ToolFinished) and (root, event.turn) in new_turns:
            learn_from_tool(memory, Visibility(root, event.place), event, at, live=False)
            memory.notebook.flush()
    return len(new_turns)
