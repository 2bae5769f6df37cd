import pytest

from ctxrouted.handlers.continuity.git_state import git_state
from support.shop import SHOP
from support.visibility import visibility_of

SPEC = {"specs/001-csv-export/tasks.md": "- [x] Model\n- [ ] Write the exporter\n- [ ] Quote commas\n"}


def state(root):
    return git_state(visibility_of(root))


def test_git_state(sandbox):
    root = sandbox.write(sandbox.home / "p", {"a.py": "a = 1\n"})
    assert state(root) is None
    sandbox.git(root, "init", "-q", "-b", "main")
    assert state(root).describe(5) == "Git: on main, no commits yet\nUncommitted: a.py"
    sandbox.commit(root, {}, "Begin")
    sandbox.git(root, "checkout", "-q", "--detach")
    sandbox.git(root, "mv", "a.py", 'b "é"\n.py')
    found = state(sandbox.write(root, {".env": "", "denied.py": "", ".ctxrouteignore": "denied.py\n.ctxrouteignore"}))
    assert (found.branch, found.commit.split()[1], found.paths) == (None, "Begin", ('b "é"\n.py',))


def test_nothing_to_say_but_one_welcome(sandbox, harness):
    talk = harness.talk(sandbox.repository(SHOP))
    assert talk.event("SessionStart.startup") == ""
    assert "ctxroute is on" in talk.reply["systemMessage"]
    talk.event("SessionStart.startup")
    assert talk.reply == {}


@pytest.mark.parametrize("size", [1, 40])
def test_specs_and_unfinished_work_in_under_600_characters(sandbox, harness, size):
    more = {f"specs/{'s' * size}{n}/tasks.md": "- [ ] " + "word " * size for n in range(size // 8)}
    root = sandbox.write(sandbox.repository(SHOP | more), SPEC | {f"{'f' * size}{n}.py": "" for n in range(size)})
    context = harness.talk(root).event("SessionStart.startup")
    assert "Spec specs/001-csv-export (tasks), next: Write the exporter" in context and "Git: on main" in context
    assert len(context) < 600 and context.count("Spec ") <= 3


def test_ignored_spec_is_not_sent(sandbox, harness):
    assert harness.talk(sandbox.repository(SHOP | SPEC | {".gitignore": "specs"})).event("SessionStart.startup") == ""


def test_after_compaction_the_tasks_of_the_spec_in_work(sandbox, harness):
    talk = harness.talk(sandbox.repository(SHOP | SPEC | {"specs/other/tasks.md": "- [ ] Something else"}))
    talk.say("carry on with the CSV export")
    context = talk.event("SessionStart.compact")
    assert "- Write the exporter\n- Quote commas" in context and "Something else" not in context
