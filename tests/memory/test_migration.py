"""What a released version stored opens whole."""

import json
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from ctxrouted.memory.schema import MIGRATIONS, TABLES
from ctxrouted.memory.store import Store, default_path
from support.shop import SHOP
from support.talk import Talk


def rows(path):
    with closing(sqlite3.connect(path)) as database:
        return {table: database.execute(f"SELECT * FROM {table}").fetchall() for table in TABLES}


@pytest.fixture
def root(sandbox):
    """A project, with the store that version 1 wrote of it a minute ago."""
    root = sandbox.repository(SHOP | {"private/pay.py": "def charge_card():\n    pass\n"})
    default_path().parent.mkdir(parents=True)
    with closing(sqlite3.connect(default_path())) as database, database:
        database.executescript(Path(__file__).with_name("store-version-1.sql").read_text().replace("ROOT", str(root)))
        (written,) = database.execute("SELECT at FROM handoffs").fetchone()
        for table in TABLES:
            database.execute(f"UPDATE {table} SET at = at + ?", [time.time() - 60 - written])
    return root


def shown(sandbox, root):
    commands = (["history", "--json"], ["compress", "recent"], ["topics"], ["report"], ["plugins", "status", "guard"])
    texts = [sandbox.run("ctxroute", *words, cwd=root).stdout for words in commands]
    return [*texts, Talk(sandbox, root).event("SessionStart.startup")]


def test_every_row_is_kept(root):
    before = rows(default_path())
    with closing(Store(default_path())) as store:
        assert store.run("PRAGMA user_version") == [(len(MIGRATIONS),)] and store.problem is None
    after = rows(default_path())
    assert all(before.values())
    assert {table: [row[: len(before[table][0])] for row in after[table]] for table in TABLES} == before


def test_it_is_all_shown_and_follows_a_rename(sandbox, root):
    sandbox.run("ctxroute", "index", cwd=root)
    history, notes, topics, report, guard, handoff = shown(sandbox, root.rename(root.with_name("renamed")))
    assert "def charge_card" in json.loads(history)["turns"][1]["text"]
    assert "ZeroDivisionError" in notes and "card_was_declined" in notes
    assert "charge_card" in topics and "private/pay.py" in report and "wipe /" in guard
    assert "zorblax" in handoff and "card_was_declined" in handoff


def test_later_rules_apply_to_it(sandbox, root):
    sandbox.write(root, {".ctxrouteignore": "private/"})
    everything = "\n".join(shown(sandbox, root))
    assert "ZeroDivisionError" in everything and "zorblax" in everything
    assert [word for word in ("pay.py", "declined", "def charge_card") if word in everything] == []
