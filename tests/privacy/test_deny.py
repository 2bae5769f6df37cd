import json
import os

import pytest

from ctxroute.privacy.deny import deny_rules

PROJECT = ".claude/settings.json"
LOCAL = ".claude/settings.local.json"


def denying(*rules):
    return json.dumps({"permissions": {"allow": ["Read(open)"], "deny": rules}})


@pytest.fixture
def root(sandbox):
    return sandbox.write(sandbox.home / "project", {"a.py": ""})


@pytest.fixture
def load(sandbox, root):
    return lambda root=root, start=None: deny_rules(root, start, sandbox.claude, (str(sandbox.root / "managed"),))


@pytest.mark.parametrize(
    ("rules", "covered", "free"),
    [
        ("Read(.env)", ".env a/.ENV", "a.env"),
        ("Read(./.env)", ".env a/.env", "b"),
        ("Read(*.pem)", "a.pem a/b.pem", "pem"),
        ("Read(secrets)", "secrets a/secrets/b", "secrets.py"),
        ("Read(secrets/)", "a/secrets/b", "secrets"),
        ("Read(secrets/**)", "secrets/a a/secrets/b/c", "b"),
        ("Read(./secrets/**)", "secrets/a a/secrets/b", "b"),
        ("Read(secrets/*)", "secrets/a secrets/a/b", "a/secrets/b"),
        ("Read(deep/b.txt)", "deep/b.txt", "a/deep/b.txt"),
        ("Read(/x)", "x x/a", "a/x"),
        ("Read(~/project/x)", "x", "a/x"),
        ("Read(~/**/x)", "x a/x", "y"),
        ("Read(/ROOT/x/**)", "x/a", "a/x/a"),
        ("Read(ROOT/x)", "", "x"),
        ("Read(//**/x)", "x a/x", "y"),
        ("Read(../project/x)", "x", "y"),
        ("Read(*.txt) Read(!a.txt)", "b.txt", "a.txt"),
        ("Read(*.{a,b})", "x.{a,b}", "x.a"),
        ("Read(app/[id]/**)", "app/[id]/a", "app/b/a"),
        ("Read(#a) Read(b(1))", "#a b(1)", "b"),
        ("Read(caf\u00e9)", "cafe\u0301", "cafe"),
        ("Read Read(!a)", "a b/c", ""),
        ("Read(./**)", "a b/c", ""),
        ("Read(~)", "a", ""),
        ("*", "a", ""),
        ("Edit(a) Bash(cat:*) ReadMore Read(\0) Read(\ud800)", "", "a open"),
    ],
    ids=ascii,
)
@pytest.mark.parametrize("file", [f"project/{PROJECT}", f"project/{LOCAL}", PROJECT, LOCAL])
def test_patterns(sandbox, root, load, file, rules, covered, free):
    sandbox.write(sandbox.home, {file: denying(*rules.replace("ROOT", str(root)).split())})
    found = load()
    assert [path for path in f"{covered} {free}".split() if found.covers(path)] == covered.split()
    assert not found.problems


def test_no_settings_no_rules(load):
    assert not load()


@pytest.mark.parametrize(
    "file", [f"home/{PROJECT}", "managed/managed-settings.json", "managed/managed-settings.d/10-team.json"]
)
def test_a_repository_cannot_lift_other_rules(sandbox, root, load, file):
    sandbox.write(sandbox.root, {file: denying("Read(x)")})
    sandbox.write(root, {PROJECT: denying("Read(!x)"), LOCAL: denying("Read(!**)")})
    assert load().covers("x")


def test_started_below_the_root(sandbox, root, load):
    sandbox.write(root, {f"web/{PROJECT}": denying("Read(/x)"), LOCAL: denying("Read(deep/b)")})
    assert all(map(load(start=root / "web").covers, ["web/x", "deep/b", "web/deep/b"]))
    assert not load().covers("web/x")


def test_started_above_the_root(sandbox, load):
    sandbox.write(sandbox.home / "all", {PROJECT: denying("Read(one/x)"), "one/x": ""})
    found = load(sandbox.home / "all/one", sandbox.home / "all")
    assert found.covers("x")
    assert not found.covers("y")


def test_a_worktree_has_the_rules_of_its_main_checkout(sandbox, load):
    main = sandbox.repository({"a": ""}, "main")
    sandbox.git(main, "worktree", "add", "-q", "../linked")
    sandbox.write(main, {LOCAL: denying("Read(/x)")})
    assert load(sandbox.home / "linked").covers("x")


def test_a_submodule_has_the_rules_of_its_superproject(sandbox, load):
    outer = sandbox.repository({PROJECT: denying("Read(libs/inner/x)")}, "outer")
    sandbox.git(outer, "submodule", "add", "-q", sandbox.repository({"a": ""}, "inner"), "libs/inner")
    assert load(outer / "libs/inner").covers("x")


@pytest.mark.parametrize("rule", ["~/project/x", "~/pro*/x", "/LINK/project/x", "/LINK/*/x"])
def test_home_behind_a_link(sandbox, load, monkeypatch, rule):
    link = sandbox.root / "link"
    link.symlink_to(sandbox.home)
    sandbox.write(sandbox.home, {PROJECT: denying(f"Read({rule.replace('LINK', str(link))})")})
    with monkeypatch.context() as patch:
        patch.setenv("HOME", str(link))
        assert load().covers("x")
        assert not load().covers("y")


@pytest.mark.parametrize("rule", ["link", "./link/**", "/link/*.txt", "~/project/link"])
def test_a_rule_naming_a_link_covers_its_target(sandbox, root, load, rule):
    sandbox.write(root, {PROJECT: denying(f"Read({rule})"), "real/a.txt": ""})
    assert not load().covers("real/a.txt")
    (root / "link").symlink_to("real")
    assert load().covers("real/a.txt")
    assert not load().covers("a.py")


def test_rules_are_kept_until_a_file_changes(sandbox, root, load):
    sandbox.write(root, {PROJECT: denying("Read(x)")})
    assert load() is load()
    sandbox.write(root, {PROJECT: denying("Read(yy)")})
    assert load().covers("yy")
    (root / PROJECT).unlink()
    assert not load()


@pytest.mark.parametrize(
    ("content", "covered", "reported"),
    [
        ("\ufeff" + denying("Read(x)").replace(" ", "\r\n"), ["x"], False),
        ("", [], False),
        ('{"permissions": {"deny": ["Read(x)",], "allow": ["Read(y)"]}}', ["x"], True),
        ('{"permissions": {"deny": [ // note\n"Read(a[0])", "Read(x)"', ["x"], True),
        ('{"permissions": {"deny": "Read(x)"}}', ["x"], True),
        ('{"permissions": {"deny": [3, "Read(x)"]}}', ["x"], True),
        ('{"permissions": {"deny": ["Read",]}}', ["x", "y"], True),
        ('{"permissions": {"deny": ["Read(x', ["x", "y"], True),
        ('{"model": ', [], True),
        ("[" * 100_000, [], True),
        (denying("Read(x)").encode("utf-16"), ["x", "y"], True),
        (" " * 2_000_000, ["x", "y"], True),
        (denying(*(f"Read(name{number})" for number in range(20_000))), ["x", "y"], True),
    ],
    ids=lambda value: ascii(value)[:50],
)
def test_unusual_settings(sandbox, root, load, content, covered, reported):
    sandbox.write(root, {PROJECT: content})
    found = load()
    assert [path for path in "xy" if found.covers(path)] == covered
    assert [str(root / PROJECT) in problem for problem in found.problems] == [True] * reported


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir, lambda path: os.symlink("/dev/zero", path)])
def test_settings_that_are_no_file_do_not_block(root, load, make):
    (root / ".claude").mkdir()
    make(root / PROJECT)
    assert "not a regular file" in load().problems[0]
