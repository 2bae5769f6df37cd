"""Recorded payloads and transcripts with parts swapped for junk: no crash, no fault, no runaway time."""

import json
import random
import time

import pytest

from ctxroute.agents.claude.hooks import place_of
from ctxroute.agents.claude.status import parse_status
from ctxroute.agents.claude.transcript import Branches, shows_read
from ctxroute.agents.claude.window import fill
from ctxrouted.memory.learning import ingest
from support.sandbox import PAYLOADS
from support.shop import SHOP

JUNK = [
    None,
    True,
    -1,
    2**70,
    1e308,
    "",
    "\0",
    "\ud83d",
    "/",
    "../..",
    "a/" * 3000,
    "x" * 20_000,
    "\n",
    [],
    [[]],
    [None],
    {},
    {"a": 1},
]
NAMES = sorted(path.stem for path in PAYLOADS.glob("[A-Z]*.json"))


def garbled(value, chance):
    if chance.random() < 0.08:
        return chance.choice(JUNK)
    if isinstance(value, dict):
        return {key: garbled(each, chance) for key, each in value.items() if chance.random() > 0.03}
    return [garbled(each, chance) for each in value] if isinstance(value, list) else value


@pytest.mark.parametrize("seed", range(4))
def test_hook_payloads(sandbox, harness, seed):
    root = sandbox.repository(SHOP | {"calc.py": "def add(a, b):\n    return a + b\n"})
    chance, talk = random.Random(seed), harness.talk(root)
    for _ in range(1500):
        payload, began = garbled(sandbox.payload(chance.choice(NAMES), root), chance), time.thread_time()
        if isinstance(payload, dict) and payload.get("cwd") == "/":
            continue
        talk.send(payload)
        assert time.thread_time() - began < 0.5, payload
    harness.engine.memory.notebook.flush()
    assert {name: entry.faults for name, entry in harness.dispatcher.plugins.installed.items() if entry.faults} == {}


@pytest.mark.parametrize("seed", range(4))
def test_transcripts_and_status_lines(sandbox, harness, seed):
    chance, root, path = random.Random(seed), sandbox.repository({"calc.py": "x = 1\n"}), sandbox.home / "t.jsonl"
    recorded = (PAYLOADS / "transcript.jsonl").read_text().replace("/home/dev/project", str(root))
    for _ in range(30):
        lines = [json.dumps(garbled(json.loads(line), chance)) for line in recorded.splitlines()]
        path.write_text("".join(line[: chance.choice([None] * 9 + [40])] + "\n" for line in lines))
        assert ingest(harness.engine.memory, path, sandbox.claude, 1_798_900_000) >= 0
        assert all(isinstance(turn, str) for turn in Branches(path).abandoned())
        assert not shows_read(path, "", root / "never.py")
        status = parse_status(json.dumps(garbled(sandbox.payload("statusline", root), chance)).encode())
        assert (fill(status, path, place_of(root, {}), "", 0) or 0) >= 0
