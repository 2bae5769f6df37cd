import os
import signal
import sqlite3
import time
from contextlib import closing

import pytest

from ctxroute.control import daemon
from ctxroute.repo.git import uncommitted
from ctxrouted.memory.store import Store, default_path
from support.shop import SHOP
from support.talk import Talk


def test_killed_daemon_keeps_what_it_learned(sandbox):
    talk = Talk(sandbox, sandbox.indexed(SHOP))
    talk.say("the zorblax is broken")
    talk.edit("shop/cart.py", "< 1", "<= 0")
    time.sleep(1)
    os.kill(daemon.call("/health")["pid"], signal.SIGKILL)
    assert "zorblax" in sandbox.run("ctxroute", "topics", cwd=talk.root).stdout
    assert default_path().stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("kept_bytes", [50, 6000])
def test_damaged_store_is_set_aside(sandbox, kept_bytes):
    path = sandbox.home / "memory.db"
    Store(path).close()
    path.write_bytes(damaged := path.read_bytes()[:kept_bytes])
    with closing(Store(path)) as store:
        store.run("SELECT * FROM topics")
        store.run("INSERT INTO projects (project, at) VALUES ('p', 1)")
    with closing(Store(path)) as store:
        assert store.run("SELECT project, at FROM projects") == [("p", 1)]
    assert damaged in [aside.read_bytes() for aside in sandbox.home.glob("memory.db.damaged-*")]


def test_newer_store_is_refused_and_routing_goes_on(sandbox):
    default_path().parent.mkdir(parents=True)
    with closing(sqlite3.connect(default_path())) as database:
        database.execute("PRAGMA user_version = 99")
    before, talk = default_path().read_bytes(), Talk(sandbox, sandbox.indexed(SHOP))
    assert "def shipping_cost" in talk.say("fix shipping_cost")
    assert "newer ctxroute" in talk.reply["systemMessage"]
    done = sandbox.run("ctxroute", "forget", "--all", check=False)
    assert done.returncode == 1 and "newer ctxroute" in done.stderr
    assert default_path().read_bytes() == before


def test_status_runs_none_of_the_repositorys_filters(sandbox):
    root = sandbox.repository({"a.py": "1", "old é.py": "x = 1\n", ".gitattributes": "* filter=x"})
    sandbox.git(root, "mv", "old é.py", "new é.py")
    sandbox.git(root, "config", "filter.x.clean", f"touch {sandbox.root}/ran; cat")
    sandbox.git(root, "config", "filter.x.required", "true")
    sandbox.write(root, {"a.py": "2", "d/b.py": ""})
    assert uncommitted(root) == [(" M", "a.py"), ("R ", "new é.py"), ("??", "d/b.py")]
    assert not (sandbox.root / "ran").exists()
