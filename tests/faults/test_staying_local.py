"""A fault costs the event, the part or the project that it happens in, and no more."""

import asyncio
import json
import os
import shutil
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from ctxroute import deadline
from ctxroute.control import daemon
from ctxrouted.index import builder
from ctxrouted.memory.store import Store
from ctxrouted.server import serve
from support.context import assert_matches_disk
from support.sandbox import eventually
from support.shop import SHOP
from support.talk import Talk

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")


def test_a_stalled_git_holds_up_no_other_project(sandbox):
    programs = sandbox.home / "bin"
    stall = f'#!/bin/sh\ncase "$*" in *stuck*name-status*) exec sleep 20 ;; esac\nexec {shutil.which("git")} "$@"\n'
    sandbox.write(programs, {"git": stall})
    (programs / "git").chmod(0o755)
    sandbox.run("ctxrouted", "start", env={"PATH": f"{programs}:{sandbox.env['PATH']}"})
    stuck, other = Talk(sandbox, sandbox.indexed(SHOP, "stuck")), sandbox.indexed(SHOP, "other")
    with ThreadPoolExecutor(12) as pool:
        events = [pool.submit(stuck.tool, "PostToolUse.Bash", {"command": "git commit -m x"}) for _ in range(12)]
        answers = [sandbox.prompt(other, "fix shipping_cost") for _ in range(4)]
    assert all("def shipping_cost" in answer for answer in answers)
    assert [event.result() for event in events] == [""] * 12
    assert "def evict_idle" in eventually(lambda: stuck.say("explain evict_idle").replace("Keyword", "", 1))
    assert daemon.call("/status")["faulty_plugins"] == {}


def test_concurrent_conversations_each_get_their_code_once_while_files_change(sandbox):
    root = sandbox.indexed(SHOP)

    def converse(number):
        talk = Talk(sandbox, root)
        first = talk.say("explain decode_token")
        talk.read("shop/cart.py")
        sandbox.write(root, {f"extra/m{number}.py": f"def extra_{number}():\n    pass\n"})
        return first, talk.say("explain decode_token"), talk.say("explain add_item")

    with ThreadPoolExecutor(4) as pool:
        for first, again, after_reading in pool.map(converse, range(8)):
            assert "def decode_token" in first and "def decode_token" not in again
            assert "def add_item" not in after_reading
            assert_matches_disk(first, root)


def test_a_held_lock_is_given_up_on_at_the_deadline():
    lock = deadline.Lock()
    holder = threading.Thread(target=lock.__enter__)
    holder.start()
    holder.join()
    with deadline.until(os.times().elapsed + 0.2), pytest.raises(TimeoutError), lock:
        pass


def test_a_timeout_of_git_status_costs_only_the_status(sandbox, harness, monkeypatch):
    def too_slow(*_, **__):
        raise TimeoutError("git status took too long")

    root = sandbox.write(sandbox.repository(SHOP), {"new.py": "x = 1\n"})
    with monkeypatch.context() as patch:
        patch.setattr(builder, "uncommitted", too_slow)
        assert "def shipping_cost" in harness.context(root, "fix shipping_cost")
        assert harness.index(root).missing == {"status": "git status took too long"}
    harness.index(root).touch(["shop/cart.py"])
    assert (harness.index(root).missing, harness.project(root).uncommitted()) == ({}, ("new.py",))


def test_the_first_load_asks_for_the_status_once(sandbox, harness, monkeypatch):
    asked = []
    monkeypatch.setattr(builder, "uncommitted", lambda root, only: asked.append(only) or [])
    harness.index(sandbox.repository(SHOP))
    assert asked == [()]


@pytest.mark.parametrize("statement", ["SELECT nothing FROM projects", "SELEC 1", "INSERT INTO turns VALUES (1)"])
def test_a_mistake_in_sql_is_raised(statement):
    with closing(Store(None)) as store, pytest.raises(sqlite3.OperationalError):
        store.run(statement)


def test_a_busy_or_full_store_costs_only_the_write(sandbox):
    path = sandbox.home / "memory.db"
    write = "INSERT INTO projects (project) VALUES (?)"
    with closing(Store(path)) as store:
        with closing(sqlite3.connect(path)) as other:
            other.execute("BEGIN IMMEDIATE")
            assert not store.changes(write, "a") and "locked" in store.problem
        store.run("PRAGMA max_page_count = 1")
        assert store.run(write, "a" * 100_000) == [] and "full" in store.problem


def findings(sandbox, root):
    report = json.loads(sandbox.run("ctxroute", "doctor", "--json", cwd=root, check=False).stdout)
    return {each["check"]: (each["level"], each["detail"]) for each in report["checks"]}


@as_root
@pytest.mark.parametrize("closed", ["project", "."])
def test_the_hook_searches_a_project_that_is_closed_to_the_daemon(sandbox, closed):
    root = sandbox.repository(SHOP, "documents/project")
    (root.parent / closed).chmod(0o100 if closed == "project" else 0)
    sandbox.run("setpriv", "--bounding-set", "-dac_override,-dac_read_search", "ctxrouted", "start")
    for _ in range(3):
        assert "shop/pricing.py" in sandbox.prompt(root, "fix shipping_cost")
        time.sleep(0.1)
    level, detail = findings(sandbox, root)["index"]
    assert level == "fail" and "may not" in detail


@as_root
def test_a_repository_of_another_user_keeps_its_files_and_rules(sandbox):
    root = sandbox.repository(SHOP | {"build/steps.py": "def link_objects():\n    pass\n"})
    sandbox.write(root, {".git/info/exclude": "local.py\n", "local.py": "def link_objects_locally():\n    pass\n"})
    sandbox.run("chown", "-R", "54321", root)
    sent = sandbox.run("ctxroute", "route", "explain link_objects", cwd=root).stdout
    assert "build/steps.py" in sent and "local.py" not in sent
    level, detail = findings(sandbox, root)["history"]
    assert level == "warn" and "safe.directory" in detail


def test_a_project_that_is_off_is_not_loaded(sandbox):
    root = sandbox.repository(SHOP)
    sandbox.run("ctxroute", "off", "--project", cwd=root)
    done = sandbox.run("ctxroute", "index", cwd=root, check=False)
    assert done.returncode == 1 and "ctxroute on --project" in done.stderr
    assert daemon.call("/status")["projects"] == []


def test_tidying_outlasts_an_exception(sandbox, engine, monkeypatch):
    socket = sandbox.write(sandbox.home, {"socket": ""}) / "socket"
    rounds = []

    def tidy():
        rounds.append(None)
        if len(rounds) == 3:
            socket.unlink()
        raise RuntimeError

    monkeypatch.setattr(engine, "tidy", tidy)
    monkeypatch.setattr(serve, "TIDY_SECONDS", 0)
    asyncio.run(serve._tidy(engine, socket, asyncio.Event()))
    assert len(rounds) == 3
