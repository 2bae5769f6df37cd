"""The whole fitting command, on three small repositories and with short recipes."""

import hashlib
import json
import re
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from ctxroute.text.query import parse_query
from ctxrouted.engine.asked import results_of
from ctxrouted.engine.routing import Request, route
from ctxrouted.engine.view import View
from ctxrouted.index.cache import Cache
from ctxrouted.index.loader import Loader
from ctxrouted.index.model import Model
from ctxrouted.index.workers import Workers
from ctxrouted.rank.forecast import Models, load_models
from ctxrouted.reports.benchmark.replay import Replay, trial_visibility
from support.models import make_model
from support.shop import LEDGER, SHOP

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
REPOSITORIES = ["shops/north", "shops/south", "shops/west"]
CHANGES = [
    ("Raise shipping_cost for heavy parcels", "shop/pricing.py", "8.9", "9.9"),
    ("Triple the express shipping cost", "shop/pricing.py", "base * 2", "base * 3"),
    ("Let add_item take a quantity of zero", "shop/cart.py", "< 1", "< 0"),
    ("Sign each token with sha512", "shop/auth/tokens.py", "sha256", "sha512"),
    ("Reword the error for an expired session", "shop/auth/session.py", "has expired", "is over"),
]
MANIFEST = """
host = "{host}"
made_up = {{ functions = 4, subjects = 2, tests_or_docs = 1, chats = 4 }}

[[sets]]
group = {{ name = "issues", weight = 2.0 }}

[[sets]]
group = {{ name = "commits" }}
mine = {{ prompts = "subjects", count = 3, repositories = ["shops/north", "shops/south"] }}

[[sets]]
group = {{ name = "mined", weight = 0.8, scored = false }}
mine = {{ prompts = "messages", count = 3, repositories = ["shops/west"] }}

[pins]
{pins}

[recipes]
{recipes}
"""


def task(repository, commit):
    fields = {"prompt": "the coupon's discount is rounded wrongly", "gold": {"shop/pricing.py": [4]}}
    return json.dumps({"repo": repository, "commit": commit, **fields})


def turn(repository, commit):
    path = "shop/ledger.py"
    steps = [
        {"do": "search", "round": 0, "agent": "", "pattern": "post_kind_7", "found": {path: [57]}},
        {"do": "read", "round": 1, "agent": "", "path": path, "lines": [50, 70]},
        {"do": "edit", "round": 2, "agent": "", "path": path},
    ]
    fields = {
        "session": repository,
        "turn": 0,
        "time": "2026-01-01T00:00:00Z",
        "prompt": "mend the postings",
        "answer": "Done.",
    }
    labels = {"read": [path], "edited": [path], "gold": {path: [59]}, "steps": steps}
    return json.dumps({"id": repository, "repo": repository, "commit": commit, **fields, **labels}) + "\n"


@pytest.fixture
def pins(sandbox):
    """Write the repositories, a manifest, a model and a task file, and return the pins."""
    pins = {}
    for name in REPOSITORIES:
        root = sandbox.repository(SHOP | {"shop/ledger.py": LEDGER}, f"host/{name}")
        for subject, path, old, new in CHANGES:
            sandbox.commit(root, {path: (root / path).read_text().replace(old, new)}, subject)
        pins[name] = sandbox.git(root, "rev-parse", "HEAD").strip()
    recipes = (BENCHMARKS / "manifest.toml").read_text().partition("[recipes]")[2]
    manifest = MANIFEST.format(
        host=sandbox.home / "host",
        pins="\n".join(f'"{name}" = "{pin}"' for name, pin in pins.items()),
        recipes=re.sub(r"members = \d+, steps = \d+", "members = 1, steps = 20", recipes).replace(
            "depth", "min_rows = 2, depth"
        ),
    )
    sandbox.write(sandbox.home, {"manifest.toml": manifest, "issues.jsonl": task("shops/north", pins["shops/north"])})
    sandbox.write(sandbox.home, {"turns.jsonl": "".join(turn(name, pin) for name, pin in pins.items())})
    make_model(sandbox.home / "model")
    return pins


def fit(sandbox, name, *options, check=True):
    folders = ("--model", "model", "--turns", "turns.jsonl", "--work", f"{name}-work", "--output", name)
    command = (sys.executable, BENCHMARKS / "fit.py", "--manifest", "manifest.toml", *folders, *options)
    return sandbox.run(*command, check=check)


def assert_ranks(sandbox, weights, commit):
    scratch = sandbox.home / "scratch"
    scratch.mkdir()
    with closing(Loader(Cache(sandbox.home / "cache.db"), Workers())) as loader:
        replay = Replay(sandbox.home / "host/shops/north", scratch, loader, Model(sandbox.home / "model"))
        snapshot = replay.visit(commit)
    models = load_models(weights)
    assert models.forests.keys() == Models().forests.keys()
    for index in (snapshot, replace(snapshot, vectors=None)):
        view = View(index, trial_visibility(index.root), models)
        routed = route(view, Request(parse_query("decode_token rejects the signature")))
        assert results_of(routed.situation, routed.ranking, 1)[0].path == "shop/auth/tokens.py"


def test_a_fit_ranks_and_depends_only_on_its_pins_and_tasks(sandbox, pins):
    home = sandbox.home
    fit(sandbox, "first", "--tasks", "issues=issues.jsonl")
    assert_ranks(sandbox, home / "first", pins["shops/north"])

    record = json.loads((home / "first/provenance.json").read_text())
    assert record["pins"] == pins
    assert {each["name"]: each["count"] for each in record["tasks"]} == {"issues": 1, "commits": 6, "mined": 3}
    assert record["weights"]["weights.json"] == hashlib.sha256((home / "first/weights.json").read_bytes()).hexdigest()
    assert str(home) not in json.dumps(record)

    # Again, with the task file renamed, a commit after a pin, and more to score.
    (home / "issues.jsonl").rename(home / "mined.jsonl")
    sandbox.commit(home / "host/shops/north", {"shop/cart.py": "class Cart: ...\n"}, "Empty the cart class")
    east = sandbox.repository(SHOP, "host/shops/east")
    extra = task("shops/east", sandbox.git(east, "rev-parse", "HEAD").strip())
    sandbox.write(home, {"extra.jsonl": extra, "chat.txt": "thanks\n"})
    fit(sandbox, "second", "--tasks", "issues=mined.jsonl", "--score", "extra=extra.jsonl", "--chat", "chat.txt")
    for name in ("weights.json", "trees.npz", "provenance.json"):
        assert (home / "first" / name).read_bytes() == (home / "second" / name).read_bytes()

    report = json.loads((home / "second/report.json").read_text())
    assert {"issues", "commits", "extra", "chat"} <= report["with_vectors"].keys()
    assert "mined" not in report["with_vectors"]
    replay = ("replay", "--clones", "second-work/clones", "--held-out", "second/held-out", "turns.jsonl")
    command = (sys.executable, BENCHMARKS / "conversations.py", *replay)
    scores = sandbox.run(*command, env={"CTXROUTE_MODEL": "none"}, check=False)
    assert [json.loads(line)["rounds_spared"] for line in scores.stdout.splitlines()] == [100, 100]
    assert "cannot hold shops/west out" in scores.stderr

    reuse = "from fitting.corpus import *; print(len(list(Corpus.open(Path('first-work')).indexed('shops/north'))))"
    assert sandbox.run(sys.executable, "-c", reuse, env={"PYTHONPATH": str(BENCHMARKS)}).stdout == "4\n"


def test_mistakes_are_named_before_any_fitting(sandbox, pins):
    files = {"lost.jsonl": task("shops/north", "1" * 40), "seen.jsonl": task("shops/west", pins["shops/west"])}
    sandbox.write(sandbox.home, files)
    mistakes = {
        (): "add --tasks issues=FILE",
        ("--tasks", "bugs=issues.jsonl"): "no group bugs",
        ("--tasks", "issues=lost.jsonl"): "has no commit 1111",
        ("--tasks", "issues=issues.jsonl", "--score", "seen=seen.jsonl"): "cannot score shops/west",
    }
    for options, message in mistakes.items():
        done = fit(sandbox, "failed", *options, check=False)
        assert done.returncode == 1
        assert message in done.stderr
        assert "Traceback" not in done.stderr


def test_the_projects_manifest_is_valid(sandbox):
    folders = ("--model", "model", "--turns", "turns.jsonl", "--work", "work", "--output", "output")
    done = sandbox.run(sys.executable, BENCHMARKS / "fit.py", *folders, check=False)
    assert "add --tasks issues=FILE" in done.stderr
