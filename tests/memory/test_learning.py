"""Across conversations."""

import json
import time
from datetime import UTC, datetime

import pytest

from ctxroute.text.query import parse_query
from ctxrouted.memory.store import Store
from ctxrouted.memory.topics import Topics, subject_words
from support.sandbox import PAYLOADS, eventually
from support.shop import SHOP
from support.talk import Talk

DAY = 86400
NICKNAME = "the zorblax is broken"


@pytest.fixture
def topics(sandbox):
    store = Store(None)
    yield Topics(store, sandbox.home)
    store.close()


def turn(topics, prompt, *edits, day=0):
    subject = topics.begin(f"{prompt} {time.perf_counter()}", subject_words(parse_query(prompt)), day * DAY)
    for path in edits:
        topics.edited(subject, path, day * DAY)
    return [(topic.confidence_at(day * DAY), topic.files) for topic in topics.alive(day * DAY)]


def test_confidence(topics):
    assert turn(topics, NICKNAME, "a.py") == [(0.5, ["a.py"])]
    assert turn(topics, "zorblax again", "b.py", "a.py", "a.py") == [(0.65, ["a.py", "b.py"])]
    assert turn(topics, "explain the zorblax") == [(0.6, ["a.py", "b.py"])]
    assert [turn(topics, "invoices", day=day)[0][0] for day in (30, 31, 60)] == [0.6, 0.59, 0.3]
    assert turn(topics, NICKNAME, day=61) == []


def test_confidence_stays_between_its_bounds(topics):
    assert [turn(topics, NICKNAME, "a.py")[0][0] for _ in range(6)] == [0.5, 0.65, 0.8, 0.95, 1, 1]
    for _ in range(13):
        turn(topics, NICKNAME)
    assert turn(topics, NICKNAME) == [(0.3, ["a.py"])]
    assert turn(topics, NICKNAME) == []


def test_steering_and_secrets_make_no_topic():
    assert subject_words(parse_query("ok, go ahead and fix it")) == {}
    assert list(subject_words(parse_query("use ghp_" + "aBcD" * 9 + " for deploys")).values()) == ["deploys"]


def teach(harness, root):
    talk = harness.talk(root)
    assert talk.say(NICKNAME) == ""
    talk.say("yes, go ahead")
    talk.edit("web/invoice.ts", "Invoice $", "Bill $")
    harness.index(root).rescan()


def test_a_word_finds_its_file_in_the_next_conversation_and_after_a_rename(sandbox, harness):
    root = sandbox.repository(SHOP)
    teach(harness, root)
    assert "web/invoice.ts" in harness.talk(root).say("speed up the zorblax")
    sandbox.git(root, "mv", "web/invoice.ts", "web/bill.ts")
    eventually(lambda: "web/bill.ts" in harness.context(root, "speed up the zorblax"))


def test_files_used_together_and_recent_work_rise(sandbox, harness):
    twins = {f"jobs/{name}.py": "def retry_delivery(job):\n    return job.run()\n" for name in ("north", "south")}
    root = sandbox.repository(SHOP | twins)

    def lead():
        chances = {
            ranked.file.path: ranked.probability
            for ranked in harness.route(root, "can you have a look at the jobs?").ranking.files
        }
        return chances["jobs/south.py"] / chances["jobs/north.py"]

    before, talk = lead(), harness.talk(root)
    for _ in range(3):
        talk.say("ok")
        talk.read("shop/cart.py")
        talk.read("jobs/south.py")
    remembered = harness.engine.memory.of(root).recall(None, parse_query("x"), (), 0)
    assert remembered.companions({"shop/cart.py": 1}).keys() == {"jobs/south.py"}
    sandbox.write(root, {"jobs/south.py": twins["jobs/south.py"] + "\n"})
    eventually(lambda: harness.index(root).builder.snapshot.uncommitted == ("jobs/south.py",))
    assert lead() > 1.1 * before


@pytest.mark.parametrize("above", ["", "code"])
def test_first_prompt_picks_among_the_known_projects_below(sandbox, harness, above):
    harness.index(sandbox.repository(SHOP, "code/shop"))
    harness.index(sandbox.repository({"feed.py": "def render_feed(posts):\n    return posts\n"}, "code/blog"))
    talk, prefix = harness.talk(sandbox.home / above), "" if above else "code/"
    assert talk.say("hello") == ""
    assert f"\n{prefix}blog/feed.py (whole file" in talk.say("fix render_feed")
    assert f"\n{prefix}shop/shop/pricing.py (whole file" in harness.talk(sandbox.home / above).say("fix shipping_cost")
    assert len(harness.engine.loaded()) == 2


def test_ingest_topics_and_forget(sandbox):
    root, other = sandbox.indexed(SHOP), sandbox.indexed(SHOP, "other")
    recorded = (PAYLOADS / "transcript.jsonl").read_text().replace("/home/dev/project", str(root))
    recorded = recorded.replace("Fix add in calc.py", NICKNAME).replace("/calc.py", "/shop/cart.py")
    recorded = recorded.replace('"name": "Read"', '"name": "Edit"').replace(
        "2027-01-02", f"{datetime.now(UTC):%Y-%m-%d}"
    )
    sandbox.write(
        sandbox.claude,
        {"projects/p/one.jsonl": recorded + '{"type": "user", "message": {"cut', "projects/p/x.jsonl": "\0"},
    )

    def ctxroute(*arguments, cwd=root):
        return json.loads(sandbox.run("ctxroute", *arguments, "--json", cwd=cwd).stdout)

    assert ctxroute("ingest")["turns"] > 0
    learned = ctxroute("topics")
    assert [(t["words"], t["files"], t["confidence"]) for t in learned["topics"]] == [
        (["zorblax"], ["shop/cart.py"], 0.5)
    ]
    assert ctxroute("ingest")["turns"] == 0
    assert ctxroute("topics") == learned
    assert "shop/cart.py" in sandbox.prompt(root, "speed up the zorblax")

    talk = Talk(sandbox, other)
    talk.say("the quuxator leaks")
    talk.edit("shop/cart.py", "< 1", "<= 0")
    sandbox.run("ctxroute", "forget", "--project", cwd=root)
    assert ctxroute("topics")["topics"] == [] != ctxroute("topics", cwd=other)["topics"]
    sandbox.run("ctxroute", "forget", "--all")
    stored = b"".join(path.read_bytes() for path in (sandbox.home / ".local/state/ctxroute").glob("memory.db*"))
    assert b"zorblax" not in stored and b"quuxator" not in stored


def test_age_counts_only_once_several_days_of_work_confirm_the_clock(sandbox, harness):
    root = sandbox.repository(SHOP)
    teach(harness, root)
    memory = harness.engine.memory

    def kept():
        tables = ("turns", "touches", "topics", "files", "journal")
        return [bool(memory.store.run(f"SELECT 1 FROM {t} WHERE at < ?", time.time() + DAY)) for t in tables]

    for day in (400, 401, 402):
        assert all(kept())
        later = time.time() + day * DAY
        for number in range(5):
            memory.of(root).begin_turn("later", f"{day} {number}", parse_query("go on"), later)
        memory.prune(later)
    assert not any(kept())
