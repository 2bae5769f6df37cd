"""The index follows the disk."""

import errno
import random
import shutil

import pytest
from watchdog.observers.api import BaseObserver

from ctxrouted.index import builder, postings, watcher
from ctxrouted.index.builder import Builder
from ctxrouted.index.keys import Field, keys_of
from support.context import assert_matches_disk
from support.sandbox import eventually
from support.shop import SHOP
from support.visibility import list_files


def definers(index, name):
    snapshot = index.builder.snapshot
    return [snapshot.at(slot).path for slot in snapshot.postings.find(keys_of(Field.DEFINES, [name])).slot]


def test_saves_renames_and_deletions(sandbox, harness):
    root = sandbox.repository(SHOP)
    index = harness.index(root)
    sandbox.write(root, {"shop/cart.py.tmp": "def checkout(): pass\n"})
    (root / "shop/cart.py.tmp").rename(root / "shop/cart.py")
    eventually(lambda: definers(index, "checkout") == ["shop/cart.py"] and not definers(index, "Cart"))
    (root / "shop").rename(root / "store")
    eventually(lambda: definers(index, "checkout") == ["store/cart.py"])
    sandbox.write(root, {"store/cart.py": "def pay(): pass\n", "new/deep/file.py": "def fresh(): pass\n"})
    eventually(lambda: definers(index, "pay") and definers(index, "fresh"))
    shutil.rmtree(root / "store")
    sandbox.write(root, {"store/again.py": "def once(): pass\n"})
    eventually(lambda: definers(index, "once") and not definers(index, "pay"))
    harness.index(root)
    sandbox.write(root, {"store/again.py": "def twice(): pass\n"})
    eventually(lambda: definers(index, "twice"))


def test_prompt_straight_after_a_branch_switch(sandbox, harness):
    root = sandbox.repository(SHOP)
    sandbox.git(root, "checkout", "-qb", "other")
    sandbox.commit(root, {"shop/pricing.py": "\n\n# moved\n" + SHOP["shop/pricing.py"].replace("100", "1000")})
    talk = harness.talk(root, patient=False)
    answered = 0
    for branch in ["main", "other"] * 6:
        sandbox.git(root, "checkout", "-q", branch)
        talk.common["session_id"] += "x"
        if context := talk.say("fix apply_discount"):
            assert_matches_disk(context, root)
            answered += "def apply_discount" in context
    assert answered >= 10


def test_change_that_no_event_reported_is_never_sent_stale(sandbox, harness):
    root = sandbox.repository(SHOP)
    harness.index(root).watcher.close()
    sandbox.write(root, {"shop/pricing.py": "\n\ndef apply_discount(amount):\n    return amount / 2\n"})
    eventually(lambda: "4\t    return amount / 2" in harness.context(root, "fix apply_discount"))


def test_without_watches_changes_still_show(sandbox, harness, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr(BaseObserver, "schedule", refuse)
    root = sandbox.repository(SHOP)
    assert "inotify watch limit reached" in harness.index(root).watcher.problem
    sandbox.write(root, {"shop/refund.py": "def refund_order(order):\n    return order\n"})
    eventually(lambda: "def refund_order" in harness.context(root, "fix refund_order"))


def test_large_ignored_trees_are_not_watched(sandbox):
    packages = {f"web/node_modules/p{n}/i.js": "" for n in range(50)}
    root = str(sandbox.repository({"web/src/a.js": "", "api/a.py": "", "api/__pycache__/a.pyc": "", **packages}))
    plan = watcher._plan(root, watcher._folders_of(root, ["web/src/a.js", "api/a.py"]))
    assert set(plan) == {(root, False), (f"{root}/api", True), (f"{root}/web", False), (f"{root}/web/src", True)}


def contents(snapshot):
    paths = {slot: path for path, slot in snapshot.slots.items()}
    found = snapshot.postings.find(keys_of(Field.TEXT, WORDS))
    counts = sorted(zip(found.key.tolist(), map(paths.get, found.slot.tolist()), found.count.tolist(), strict=True))
    files = {f.path: (f.digest, snapshot.facts[slot].item()) for slot, f in enumerate(snapshot.files) if f}
    return files, counts, int(snapshot.live.sum())


WORDS = ["alpha", "beta", "gamma", "delta", "omega"]


def change_something(sandbox, root, chance):
    path = root / "/".join([*chance.choices("ab", k=chance.randint(0, 2)), f"{chance.choice(WORDS)}.py"])
    files, folders = sorted(root.rglob("*.py")), sorted(root.rglob("[ab]"))
    action = chance.choice(["write"] * 4 + ["delete", "rename", "remove folder", "move folder", "ignore"])
    if action == "write":
        sandbox.write(root, {path: f"def {chance.choice(WORDS)}():\n    {'; '.join(chance.choices(WORDS, k=4))}\n"})
    elif action == "ignore":
        sandbox.write(root, {".gitignore": chance.choice(["", "a/", "beta.py"])})
    elif action == "delete" and files:
        chance.choice(files).unlink()
    elif action == "rename" and files and path.parent.exists():
        chance.choice(files).rename(path)
    elif action == "remove folder" and folders:
        shutil.rmtree(chance.choice(folders))
    elif action == "move folder" and folders:
        chance.choice(folders).rename(root / f"moved{chance.getrandbits(30)}")


@pytest.mark.parametrize("seed", range(6))
def test_live_index_equals_a_fresh_one(sandbox, harness, monkeypatch, seed):
    monkeypatch.setattr(postings, "_MIN_MERGE", 60)
    monkeypatch.setattr(builder, "MIN_DEAD_SLOTS", 8)
    chance, root = random.Random(seed), sandbox.repository({"README.md": "alpha"})
    index = harness.index(root)
    for _ in range(8):
        for _ in range(chance.randint(1, 15)):
            change_something(sandbox, root, chance)
        fresh = Builder(root, harness.engine.loader)
        fresh.match(list_files(root))
        eventually(lambda fresh=fresh: contents(index.builder.snapshot) == contents(fresh.snapshot))
