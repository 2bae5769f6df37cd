import json
import random

import pytest

from ctxroute.agents.claude.command_line import CommandLine, parse_command_line
from ctxroute.agents.events import Place
from ctxroute.privacy.deny import deny_rules
from ctxroute.privacy.visibility import Hidden, Visibility
from support.shop import SHOP
from support.visibility import list_files, visibility_of

FOLDERS = ["", "a/", "b/", "a/b/", "a/a/", "b/c/a/"]
LINES = "a b c x.py *.py *.md /x.py a/ /a b/* a/** **/b b/x.py c/a * y.*".split()


@pytest.mark.parametrize("seed", range(12))
def test_ignore_files_at_any_depth_are_read_as_git_reads_them(sandbox, seed):
    chance = random.Random(seed)
    paths = [folder + name for folder in FOLDERS for name in ("x.py", "y.md")]
    rules = {
        folder: "".join(f"{chance.choice(['', '', '!'])}{line}\n" for line in chance.sample(LINES, 3))
        for folder in chance.sample(FOLDERS, 3)
    }
    roots = {name: sandbox.repository({}, name[1:]) for name in (".gitignore", ".ctxrouteignore")}
    for name, root in roots.items():
        sandbox.write(root, dict.fromkeys(paths, "") | {folder + name: text for folder, text in rules.items()})
    by_git = set(sandbox.git(roots[".gitignore"], "ls-files", "--others", "--exclude-standard").split()) & set(paths)
    for root in roots.values():
        assert set(list_files(root)) & set(paths) == by_git
        assert {path for path in paths if not visibility_of(root).hides(path)} == by_git


def test_git_does_not_ignore_what_it_tracks(sandbox):
    root = sandbox.write(sandbox.repository({"out/kept.py": ""}), {".gitignore": "out/", "out/new.py": ""})
    assert [visibility_of(root).why_hidden(f"out/{name}.py") for name in ("kept", "new")] == [None, Hidden.IGNORED]


def test_a_nested_repository_keeps_its_own_rules_and_lifts_none(sandbox):
    root = sandbox.repository({".ctxrouteignore": "*.sql", ".gitignore": "*.md"})
    inner = {".ctxrouteignore": "!*.sql\nown.py", "a.sql": "", "own.py": "", "a.md": ""}
    sandbox.repository(inner, "project/inner")
    shown = [f"inner/{name}" for name in inner if not visibility_of(root).hides(f"inner/{name}")]
    assert shown == ["inner/.ctxrouteignore", "inner/a.md"]
    assert list_files(root) == [".gitignore", "inner/a.md"]


@pytest.mark.parametrize("with_git", [True, False])
def test_an_ignore_file_that_git_ignores_still_counts(sandbox, with_git):
    root = sandbox.repository({}) if with_git else sandbox.home / "plain"
    sandbox.write(root, {".gitignore": ".*", "a/.ctxrouteignore": "x.py", "a/x.py": "", "a/y.py": ""})
    assert list_files(root) == ["a/y.py"]


def test_an_ignore_file_that_cannot_be_read_hides_all_below_it(sandbox):
    root = sandbox.repository({"a/.ctxrouteignore": "x.py".encode("utf-16"), "a/y.py": "", "z.py": ""})
    assert [visibility_of(root).hides(path) for path in ("a/y.py", "z.py")] == [True, False]


def test_any_line_ends_will_do_in_our_ignore_file(sandbox):
    assert list_files(sandbox.repository({".ctxrouteignore": "a\rb\r\nc\n"} | dict.fromkeys("abcd", ""))) == ["d"]


def test_the_user_is_told_that_a_projects_allow_read_lifts_none_of_their_rules(sandbox):
    root = sandbox.repository({".claude/settings.json": json.dumps(sandboxed(allowRead=["."]))})
    sandbox.write(sandbox.claude, {"settings.json": json.dumps(sandboxed(denyRead=["~/"]))})
    assert "covers this whole project" in Visibility(root, Place(root, root, sandbox.claude)).problems[0]


def sandboxed(**filesystem):
    return {"sandbox": {"filesystem": filesystem}}


def confined(*folders):
    return {"permissions": {"blockReadsOutsideWorkingDirectories": True, "additionalDirectories": folders}}


@pytest.mark.parametrize(
    ("users", "projects", "hidden"),
    [
        ({}, sandboxed(denyRead=["a"]), "a/x a/b/x"),
        ({}, sandboxed(denyRead=["ROOT/a/"]), "a/x a/b/x"),
        (sandboxed(denyRead=["~/project/a/**"]), {}, "a/x a/b/x"),
        (sandboxed(denyRead=["**/b"]), {}, "a/b/x b/x"),
        ({}, sandboxed(denyRead=["~/"], allowRead=["."]), ""),
        ({}, sandboxed(denyRead=["//**", "./b"], allowRead=["~/project"]), "b/x"),
        ({}, sandboxed(denyRead=["~/**/b"], allowRead=["."]), "a/b/x b/x"),
        ({}, sandboxed(denyRead=["a"], allowRead=["a/b"]), "a/x"),
        (sandboxed(denyRead=["a"]), sandboxed(allowRead=["a"]), "a/x a/b/x"),
        (sandboxed(denyRead=["~/.ssh"]), {}, ""),
        ({}, {"permissions": {"deny": ["Read(/b)"], "ask": ["Read(!b)", "Bash(ls)"], "allow": ["Read"]}}, "b/x"),
        ({}, '{"permissions": {"ask": ["Read(/b)",]}}', "b/x"),
        ({}, '{"sandbox": {"filesystem": {"denyRead": ["./b",], "allowWrite": ["a"]}}}', "b/x"),
        ({}, '{"sandbox": {"filesystem": {"denyRead": "./b"}}}', "b/x"),
        (confined(), {}, ""),
    ],
)
def test_the_agents_rules(sandbox, users, projects, hidden):
    root = sandbox.write(sandbox.home / "project", {"x": ""})
    for folder, values in ((sandbox.claude, users), (root / ".claude", projects)):
        text = values if isinstance(values, str) else json.dumps(values)
        sandbox.write(folder, {"settings.json": text.replace("ROOT", str(root))})
    visibility = Visibility(root, Place(root, root, sandbox.claude))
    assert [path for path in ("x", "a/x", "a/b/x", "b/x") if visibility.hides(path)] == hidden.split()


@pytest.mark.parametrize(("added", "shown"), [((), "a/x"), (("ROOT/b",), "a/x b/x"), (("~",), "x a/x ab/x b/x")])
def test_reading_is_confined_to_the_working_folders(sandbox, added, shown):
    root = sandbox.repository(dict.fromkeys(paths := ("x", "a/x", "ab/x", "b/x"), ""))
    sandbox.write(sandbox.claude, {"settings.json": json.dumps(confined(*added)).replace("ROOT", str(root))})
    visibility = Visibility(root, Place(root / "a", root / "a", sandbox.claude))
    assert [path for path in paths if not visibility.hides(path)] == shown.split()


@pytest.mark.parametrize(
    ("words", "hidden"),
    [
        (["--disallowedTools", "Bash(git log:*)", "Read(a b/**),Edit", "--model", "Read"], ["a b/x"]),
        (["--disallowed-tools=Edit Read(y) Read(z(1))"], ["y", "z(1)"]),
        (["--settings", '{"permissions": {"ask": ["Read(y)"]}}', "-p", "Read"], ["y"]),
        (["--settings=extra.json"], ["y"]),
        (["--settings", "/dev/fd/63"], ["a b/x", "y", "z(1)"]),
        (["-p", "explain --disallowedTools Read"], []),
    ],
)
def test_rules_on_the_command_line(sandbox, words, hidden):
    root = sandbox.write(sandbox.home / "project", {"extra.json": '{"permissions": {"deny": ["Read(y)"]}}'})
    rules = deny_rules(root, root, sandbox.claude, command_line=parse_command_line(["claude", *words]))
    assert [path for path in ("a b/x", "y", "z(1)") if rules.covers(path)] == hidden
    assert not deny_rules(root, root, sandbox.claude, command_line=CommandLine())


def test_the_cache_holds_nothing_of_a_denied_file_or_of_a_forgotten_project(sandbox):
    def cached(heading):
        return any(heading in path.read_bytes() for path in (sandbox.home / ".cache/ctxroute").glob("parsed.db*"))

    sandbox.write(sandbox.claude, {"settings.json": '{"permissions": {"deny": ["Read(vault/**)"]}}'})
    first = sandbox.indexed(SHOP | {"vault/plan.md": "# Merger\n", "one.md": "# Firstling\n"}, "one")
    sandbox.indexed({"two.md": "# Secondling\n"}, "two")
    assert [cached(heading) for heading in (b"Merger", b"Firstling", b"Secondling")] == [False, True, True]
    sandbox.write(first, {".ctxrouteignore": "docs/"})
    sandbox.run("ctxroute", "index", cwd=first)
    assert not cached(b"Rolling back")
    sandbox.run("ctxroute", "forget", cwd=first)
    assert [cached(heading) for heading in (b"Firstling", b"Secondling")] == [False, True]
    sandbox.run("ctxroute", "forget", "--all")
    assert not cached(b"Secondling")


def test_a_link_in_another_project_is_judged_with_its_target(sandbox):
    root = sandbox.repository({"a.py": ""})
    other = sandbox.repository({".ctxrouteignore": "private/", "private/b.py": "", "c.py": ""}, "other")
    third = sandbox.repository({"d.py": ""}, "third")
    links = {third / "to_private": other / "private/b.py", other / "private/out": third / "d.py"}
    for link, target in (links | {third / "to_open": other / "c.py"}).items():
        link.symlink_to(target)
    visibility = visibility_of(root)
    assert [visibility.hides(str(link)) for link in (*links, third / "to_open")] == [True, True, False]
