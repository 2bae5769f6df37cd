"""Playing turns as hook events, and scoring the replies. The agent does what it did, whatever it is sent."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ctxrouted.reports.benchmark.stage import Stage
from ctxrouted.reports.benchmark.tally import Score, Tally
from ctxrouted.reports.benchmark.tool_calls import call_for
from ctxrouted.reports.benchmark.turns import Step, Turn
from ctxrouted.reports.benchmark.window import Window


@dataclass(frozen=True)
class Played:
    id: str  # the turn's
    score: Score
    texts: list[str]  # all that was sent


def play(stage: Stage, turns: Iterable[Turn]) -> Iterator[Played]:
    """Play one repository's turns in order of time, so that no later work is known."""
    windows: defaultdict[str, Window] = defaultdict(lambda: Window(stage))
    for turn in sorted(turns, key=lambda turn: turn.time):
        stage.go_to(turn.commit)
        yield _play_turn(stage, turn, windows[turn.session])


def _play_turn(stage: Stage, turn: Turn, window: Window) -> Played:
    main = _Agent(stage, turn, window)
    opening = main.send("UserPromptSubmit", prompt=turn.prompt)
    tally = main.work(opening, {*turn.read, *turn.edited})
    if not turn.steps:
        tally.idle = 1
        tally.idle_sent = tally.sent
    texts = list(main.texts)
    subagents = Tally()
    for task in (step for step in turn.steps if step.do == "delegate"):
        own = [step for step in turn.steps if step.agent == task.id]
        if not own:
            continue
        given = {"prompt": task.prompt, "subagent_type": task.type}
        main.send("PreToolUse", tool_name="Agent", tool_input=given, tool_use_id=task.id)
        subagent = _Agent(stage, turn, Window(stage), task)
        subagents += subagent.work(subagent.send("SubagentStart"), {step.path for step in own})
        texts += subagent.texts
    main.send("Stop", last_assistant_message=turn.answer)
    return Played(turn.id, Score(tally, subagents), list(filter(None, texts)))


class _Agent:
    """The main agent, or the subagent for a task, during one turn."""

    def __init__(self, stage: Stage, turn: Turn, window: Window, task: Step | None = None) -> None:
        self.texts: list[str] = []
        self._stage = stage
        self._turn = turn
        self._window = window
        self._id = task.id if task else ""
        self._fields = {"session_id": turn.session, "prompt_id": turn.id}
        if task:
            self._fields |= {"agent_id": task.id, "agent_type": task.type}
        self._code: Counter[str] = Counter()  # the characters sent, by file

    def send(self, event: str, **fields: Any) -> str:
        """Return the context that an event of this agent brings."""
        return self._stage.send({"hook_event_name": event, **self._fields, **fields})

    def work(self, opening: str, touched: set[str]) -> Tally:
        """Go through the agent's rounds, given the text that it starts with and the files that count as used."""
        window = self._window
        own = [step for step in self._turn.steps if step.agent == self._id and step.do != "delegate"]
        needed = _paths(own) - window.opened
        self._receive([opening])
        tally = Tally(turns=1, needing=int(bool(needed)), named=len(needed & window.named) / max(len(needed), 1))
        sites = []
        for number, group in itertools.groupby(own, lambda step: step.round):
            steps = list(group)
            for path in _paths(steps) - window.opened:
                if changed := self._turn.gold.get(path):
                    sites.append(window.shows_edit(path, changed))
            if all(step.do != "edit" for step in steps):
                tally.rounds += 1
                tally.spared += all(window.spares(step, needed) for step in steps)
            self._receive(self._report_round(number, steps))
            window.opened |= _paths(steps)
        tally.edits = int(bool(sites))
        tally.site = int(any(sites))
        tally.sent = sum(map(len, self.texts))
        tally.used = sum(self._code[path] for path in touched)
        return tally

    def _report_round(self, number: int, steps: list[Step]) -> list[str]:
        """Send an event for each call and one for the batch, and return their contexts."""
        texts = []
        batch = []
        for position, step in enumerate(steps):
            call = call_for(step, self._stage)
            call_id = f"{self._turn.id}-{number}-{position}"
            fields = {"tool_name": call.tool, "tool_input": call.input, "tool_use_id": call_id}
            texts.append(self.send("PostToolUse", **fields, tool_response=call.response))
            batch.append({**fields, "tool_response": call.output})
        return [*texts, self.send("PostToolBatch", tool_calls=batch)]

    def _receive(self, texts: list[str]) -> None:
        self.texts += texts
        self._code += self._window.take("\n".join(texts))


def _paths(steps: list[Step]) -> set[str]:
    return {step.path for step in steps if step.path}
