"""A project is known by more than its path."""

import shutil

import pytest

from ctxroute.config import switches
from ctxroute.repo.identity import folder_identity, is_conclusive
from support.shop import SHOP

OTHER = {"package.json": "{}", "shop/cart.py": "def add_item():\n    return 'another program'\n"}


def work(harness, root):
    talk = harness.talk(root)
    talk.say("the zorblax is broken")
    talk.edit("shop/cart.py", "< 1", "<= 0")
    talk.shell("python -c \"raise SystemExit('error: ZorblaxError')\"")
    harness.engine.memory.notebook.flush()
    talk.say("/handoff")
    harness.index(root)


def remembered(harness, root):
    project = harness.project(root)
    handoff = harness.talk(root).event("SessionStart.startup")
    return ["zorblax" in handoff, bool(project.notebook.recent(project.visibility, 9)), bool(project.topics())]


@pytest.fixture(params=["git", "plain"])
def make(sandbox, request):
    if request.param == "git":
        return sandbox.repository
    if not is_conclusive(folder_identity(sandbox.home)):
        pytest.skip("this file system keeps no time of birth")
    return lambda files, name: sandbox.write(sandbox.home / name, files)


@pytest.mark.parametrize("first", ["stranger", "renamed"])
def test_memory_follows_a_rename_and_a_stranger_gets_none(harness, make, first):
    work(harness, old := make(SHOP, "shop"))
    renamed = old.rename(old.with_name("shop-v1"))
    expected = {"stranger": (make(OTHER, "shop"), [False] * 3), "renamed": (renamed, [True] * 3)}
    for name in sorted(expected, key=lambda name: name != first):
        assert remembered(harness, expected[name][0]) == expected[name][1], name


def test_a_stranger_in_place_of_a_deleted_project_gets_none(harness, make):
    work(harness, root := make(SHOP, "shop"))
    shutil.rmtree(root)
    assert remembered(harness, make(OTHER, "shop")) == [False] * 3


def test_a_copy_in_the_same_place_is_the_same_project(harness, make):
    work(harness, root := make(SHOP, "shop"))
    shutil.copytree(root.rename(root.with_name("old")), root)
    assert remembered(harness, root) == [True] * 3


def test_off_follows_a_rename_and_trust_does_not_pass_to_a_stranger(make):
    root = make(SHOP, "shop")
    switches.off(root).set(True)
    switches.switch_plugin("format", True, root)
    assert switches.plugin_is_on("format", root)
    renamed = root.rename(root.with_name("shop-v1"))
    assert not switches.plugin_is_on("format", make(OTHER, "shop"))
    assert switches.why_off(renamed)
    switches.off(renamed).set(False)
    assert not switches.why_off(renamed)
