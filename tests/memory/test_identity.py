"""A project is known by more than its path."""

import os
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
    shutil.copytree(old := root.rename(root.with_name("old")), root)
    shutil.rmtree(old)
    assert remembered(harness, root) == [True] * 3


def test_a_move_between_file_systems_is_followed(harness, make):
    work(harness, root := make(SHOP, "shop"))
    moved = shutil.copytree(root, root.parent / "disk/shop")
    shutil.rmtree(root)
    assert remembered(harness, moved) == [True] * 3


@pytest.mark.parametrize("is_kept", [True, False])
def test_a_new_clone_gets_the_memory_only_if_the_old_one_is_gone(sandbox, harness, is_kept):
    source = sandbox.repository(SHOP, "template")
    root = sandbox.home / "app"
    sandbox.git(sandbox.home, "clone", "-q", f"file://{source}", root)
    work(harness, root)
    old = root.rename(root.with_name("acme"))
    if not is_kept:
        shutil.rmtree(old)
    sandbox.commit(source, {"new.py": ""})
    sandbox.git(sandbox.home, "clone", "-q", "--depth=1", f"file://{source}", root)
    assert remembered(harness, root) == [not is_kept] * 3
    assert not is_kept or remembered(harness, old) == [True] * 3


def test_forgetting_takes_what_was_set_aside_too(sandbox, harness):
    work(harness, root := sandbox.repository(SHOP, "shop"))
    shutil.rmtree(root)
    remembered(harness, sandbox.repository(OTHER, "shop"))
    harness.engine.forget(root)
    stored = b"".join(path.read_bytes() for path in sandbox.home.rglob("*.db*"))
    assert b"zorblax" not in stored.lower() and b"Rolling back" not in stored


def test_off_from_before_identities_follows_a_rename_once_it_was_seen(sandbox):
    root = sandbox.repository(SHOP)
    switches.Switch(os.path.basename(switches.off(root).path)).set(True)
    assert switches.why_off(root) and switches.why_off(root.rename(root.with_name("renamed")))


def test_off_follows_a_rename_and_trust_does_not_pass_to_a_stranger(make):
    root = make(SHOP, "shop")
    switches.off(root).set(True)
    switches.switch_plugin("format", True, root)
    assert switches.plugin_is_on("format", root)
    renamed = root.rename(root.with_name("shop-v1"))
    assert not switches.plugin_is_on("format", make(OTHER, "shop"))
    assert switches.why_off(renamed)
    switches.off(renamed).set(False)
    assert not switches.why_off(renamed) and not switches.why_off(root)
