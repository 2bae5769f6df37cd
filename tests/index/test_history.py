import numpy as np

from ctxrouted.index.keys import Field, keys_of
from support.sandbox import eventually


def test_history_follows_commits_and_branches(sandbox, harness):
    root = sandbox.repository({"a.py": "a = 1", "b é.py": "b = 1", "c.py": "c = 1"})
    index = harness.index(root)

    def changed_under(term):
        snapshot = index.builder.snapshot
        return sorted(snapshot.at(s).path for s in snapshot.history.by_file.find(keys_of(Field.TEXT, [term])).slot)

    sandbox.git(root, "checkout", "-qb", "work")
    sandbox.commit(root, {}, "Nothing but a message")
    sandbox.commit(root, {"a.py": "a = 2", "b é.py": "b = 2"}, "Handle refunds")
    eventually(lambda: changed_under("refund") == ["a.py", "b é.py"])
    snapshot = index.builder.snapshot
    together = snapshot.history.changed_with(np.eye(3)[snapshot.slots["a.py"]], 0)
    assert together[snapshot.slots["b é.py"]] > together[snapshot.slots["c.py"]] > 0
    sandbox.git(root, "checkout", "-q", "main")
    eventually(lambda: changed_under("refund") == [])


def test_repository_without_commits(sandbox, harness):
    root = sandbox.write(sandbox.home / "new", {"a.py": "def parse_header(): pass\n"})
    sandbox.git(root, "init", "-q")
    assert "def parse_header" in harness.context(root, "fix parse_header")


def test_past_subjects_decide_between_files_that_read_alike(sandbox, harness):
    names = ["north", "south", "east"]
    root = sandbox.repository({f"{name}.py": "def retry(job):\n    return job.run()\n" for name in names})
    for number, (name, subject) in enumerate([("south", "webhook"), ("north", "email"), ("east", "backup")] * 2):
        sandbox.commit(
            root, {f"{name}.py": f"def retry(job):\n    return job.run({number})\n"}, f"Tune {subject} retries"
        )
    assert harness.ranked(root, "retry the webhook job")[0] == "south.py"
    assert harness.ranked(root, "retry the email job")[0] == "north.py"
