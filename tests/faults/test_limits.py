import json
import os
import resource
import time

import psutil
import pytest

from ctxroute import locations
from ctxroute.agents.claude.hooks import place_of
from ctxroute.control import daemon
from ctxroute.offline import search
from support.sandbox import eventually
from support.shop import SHOP
from support.talk import Talk

PROMPT = "fix shipping_cost"
linux_only = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="sets a limit on another process")


@linux_only
def test_past_each_limit_comes_a_refusal_that_status_explains(sandbox):
    root = sandbox.repository(SHOP | {"d/" * 150 + "deep.py": "def deep(): pass", "nested.py": "x = " + "[\n" * 30_000})
    with open(root / "huge.py", "wb") as file:
        file.truncate(10**10)
    os.mkfifo(root / "pipe.py")
    (root / "loop").symlink_to("loop")
    (root / "zero.py").symlink_to("/dev/zero")
    sandbox.run("ctxrouted", "start")
    process = psutil.Process(daemon.call("/health")["pid"])
    process.rlimit(resource.RLIMIT_DATA, (800 * 2**20,) * 2)
    sandbox.run("ctxroute", "index", cwd=root)
    assert "def shipping_cost" in sandbox.prompt(root, f"{PROMPT}\n" + "log line\n" * 500_000)
    assert sandbox.prompt(root, PROMPT + " " * 33_000_000) == ""
    status = sandbox.run("ctxroute", "status", cwd=root).stdout
    assert "1 hook payloads of over 32 MB" in status and "left out: 1 files of over 1 MB" in status
    assert process.memory_info().rss < 300 * 2**20
    (root / "huge.py").unlink()


@linux_only
def test_full_disk_costs_learning_and_not_routing(sandbox):
    root = sandbox.indexed(SHOP)
    process, talk = psutil.Process(daemon.call("/health")["pid"]), Talk(sandbox, root)
    talk.say("the zorblax is broken")
    talk.edit("shop/cart.py", "< 1", "<= 0")
    time.sleep(0.5)
    process.rlimit(resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))  # every write now fails
    sandbox.write(root, {"shop/refund.py": "def refund_order(order):\n    return order\n"})
    eventually(lambda: "def refund_order" in sandbox.prompt(root, "fix refund_order"))
    eventually(lambda: sandbox.prompt(root, PROMPT) and "learning" in daemon.call("/status")["projects"][0]["off"])
    process.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    sandbox.run("ctxrouted", "restart")
    assert "zorblax" in sandbox.run("ctxroute", "topics", cwd=root).stdout


def test_state_folder_that_cannot_be_made(sandbox):
    sandbox.write(sandbox.home, {".local/state": "a file", ".cache": "a file"})
    root = sandbox.indexed(SHOP)
    assert "def shipping_cost" in sandbox.prompt(root, PROMPT)
    assert daemon.call("/status")["projects"][0]["off"].keys() >= {"learning", "cache"}
    assert not os.path.exists(locations.state_folder())


def test_many_conversations_leave_nothing_behind(sandbox, harness):
    root = sandbox.repository(SHOP)
    for _ in range(260):
        harness.talk(root).say(PROMPT)
    assert len(harness.engine.sessions._sessions) == 200
    assert len(harness.engine.memory.of(root)._conversations) == 64
    assert len([child for child in psutil.Process().children() if "worker" in " ".join(child.cmdline())]) == 1


def test_hook_meets_its_deadline_while_a_large_tree_is_indexed(sandbox):
    root = sandbox.write(
        sandbox.repository(SHOP), {f"many/{n // 100}/f{n}.py": f"def f{n}(): pass\n" for n in range(20_000)}
    )
    sandbox.run("ctxrouted", "start")
    began = time.monotonic()
    sandbox.prompt(root, PROMPT)
    assert time.monotonic() - began < 2
    assert daemon.call("/status")["projects"][0]["state"] == "building"


def test_cold_search_goes_by_names_where_it_cannot_read_everything(sandbox, monkeypatch):
    monkeypatch.setattr(search, "MAX_CANDIDATES", 20)
    monkeypatch.setattr(search, "MAX_WORK", 50_000)
    root = sandbox.repository(SHOP | {f"a/{number}.py": "x = 1" for number in range(50)})
    assert "shop/pricing.py:" in search.cold_context(root, place_of(root, {}), "fix shipping_cost in the pricing")


def test_stop_events_never_block_without_a_daemon(sandbox):
    sandbox.run("ctxrouted", "stop")
    payload = json.dumps(sandbox.payload("Stop", sandbox.repository(SHOP)))
    assert all(sandbox.hook(payload) == {} for _ in range(20))
