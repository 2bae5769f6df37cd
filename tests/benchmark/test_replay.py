import json
from contextlib import closing

import pytest

from ctxrouted.index.cache import Cache
from ctxrouted.index.loader import Loader
from ctxrouted.index.workers import Workers
from ctxrouted.reports.benchmark.replay import Replay
from ctxrouted.reports.benchmark.tasks import mine_tasks
from support.shop import CART, PRICING, SHOP

# The vocabulary's download meets a closed port on this machine.
OFFLINE = {"HTTPS_PROXY": "http://127.0.0.1:1"}


@pytest.fixture
def shop(sandbox):
    root = sandbox.repository(SHOP)
    sandbox.commit(
        root, {"shop/pricing.py": PRICING.replace("8.9", "9.9")}, "Raise shipping_cost for heavy parcels (#12)"
    )
    sandbox.commit(root, {"pyproject.toml": "", "shop/__init__.py": "v = 2"}, "chore: bump the version")
    cart = CART.replace("        self.items.append", "        log(product)\n        self.items.append")
    sandbox.commit(
        root, {"shop/cart.py": cart, "tests/test_cart.py": "", "shop/new.py": ""}, "Log each product in add_item"
    )
    return root


def test_mining(sandbox, shop):
    tasks = list(mine_tasks(shop))
    assert [(task.prompt, task.gold) for task in tasks] == [
        ("Log each product in add_item", {"shop/cart.py": [10]}),
        ("Raise shipping_cost for heavy parcels", {"shop/pricing.py": [8]}),
    ]
    assert tasks[0].commit == sandbox.git(shop, "rev-parse", "HEAD~").strip()


def test_nothing_later_is_visible(sandbox, shop):
    (scratch := sandbox.home / "scratch").mkdir()
    with closing(Loader(Cache(sandbox.home / "cache.db"), Workers())) as loader:
        replay = Replay(shop, scratch, loader, None)
        for back, commits in [(0, 4), (3, 1), (1, 3)]:
            snapshot = replay.visit(sandbox.git(shop, "rev-parse", f"HEAD~{back}").strip())
            assert snapshot.history.size == commits
            assert bool(snapshot.file("shop/new.py")) == (back == 0)


def test_command_leaves_the_repository_alone(sandbox, shop):
    sandbox.write(shop, {"shop/cart.py": "unsaved = True\n"})
    before = {path: path.read_bytes() for path in shop.rglob("*") if path.is_file()}
    report = json.loads(sandbox.run("ctxroute", "benchmark", "--json", cwd=shop, env=OFFLINE).stdout)
    assert (report["tasks"], report["file_at"]["1"], report["edit_site"]) == (2, 100, 100)
    assert report["tokens_are_estimates"] and report["mean_tokens"] > 0
    assert {path: path.read_bytes() for path in shop.rglob("*") if path.is_file()} == before


def test_task_file(sandbox, shop):
    head = sandbox.git(shop, "rev-parse", "HEAD").strip()
    wrong = {"commit": head, "prompt": "fix shipping_cost", "gold": {"docs/deploying.md": [1]}}
    lines = [json.dumps(wrong), "", json.dumps(wrong | {"commit": "0" * 40})]
    sandbox.write(sandbox.home, {"tasks.jsonl": "\ufeff" + "\r\n".join(lines), "bad.jsonl": lines[0] + "\n{}"})
    output = sandbox.run("ctxroute", "benchmark", "--tasks", "../tasks.jsonl", cwd=shop, env=OFFLINE).stdout
    assert "1 tasks" in output and "sent for 0% of the tasks" in output and "estimated" in output
    done = sandbox.run("ctxroute", "benchmark", "--tasks", "../bad.jsonl", cwd=shop, env=OFFLINE, check=False)
    assert done.returncode == 1 and "bad.jsonl, line 2" in done.stderr and "Traceback" not in done.stderr
