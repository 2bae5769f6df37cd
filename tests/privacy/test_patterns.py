import random
import sys
import time

import pytest

from ctxroute.repo.patterns import Patterns, escape

CASES = [
    (["*.log"], "a/b.log", True),
    (["/a.py"], "b/a.py", False),
    (["build/"], "build", False),
    (["build/"], "build/", True),
    (["build/"], "a/build/b/c", True),
    (["build/", "!build/keep"], "build/keep", True),
    (["build/*", "!build/keep"], "build/keep", False),
    (["*.py", "!a"], "a/b.py", True),
    (["a/**"], "a", False),
    (["\ufeffa.py\r\n"], "a.py", True),
    (["a\\ "], "a ", True),
    (["*"], "new\nline", True),
    (["[z-a]", "[", "a\\", "!", "/", "//", "\0", "b"], "b", True),
    (["A.py"], "a.py", False),
    ([escape("#a [b]*")], "#a [b]*", True),
]
NAMES = ["a", "b", "ab", "a.py", "b1", "a b", "#a", "!a", "[a]", "A"]
GLOBS = [
    *NAMES,
    *("*", "**", "**", "***", "?", "a*", "*b", "*.py", "*a*", "*a*b*", "??", "[ab]", "[!a]", "a[^a]b", "[a-c]*"),
    *("b[[:digit:]]", "\\#a", "\\!a", "\\[a]", "a\\ b", "[", "a\\", "{a,b}", ""),
]


@pytest.mark.parametrize(("lines", "path", "expected"), CASES)
def test_matching(lines, path, expected):
    assert Patterns(lines).matches(path) is expected


def test_case_can_be_ignored():
    assert Patterns(["Secret*/"], ignore_case=True).matches("SECRETS/a")


def test_rules_that_exclude_nothing_are_false():
    assert not Patterns(["", "# note", "!a", "["])
    assert Patterns(["a"])


def random_line(chance):
    # Git's oddities are left out: `a**/b` crossing folders, an escaped slash, and a slash inside brackets.
    names = chance.choices([glob for glob in GLOBS if glob not in ("a\\", "[")], k=chance.choice([0, 0, 1, 2, 3]))
    glob = "/".join([*names, chance.choice(GLOBS)])
    return chance.choice(["", "", "!"]) + chance.choice(["", "", "/"]) + glob + chance.choice(["", "", "/", " "])


def test_agrees_with_git(sandbox):
    chance = random.Random(1)
    repository = sandbox.repository({})
    rules = {f"case{number}": [random_line(chance) for _ in range(chance.randint(1, 6))] for number in range(600)}
    sandbox.write(repository, {f"{case}/.gitignore": "\n".join(lines) for case, lines in rules.items()})
    paths = {case: ["/".join(chance.choices(NAMES, k=chance.randint(1, 4))) for _ in range(40)] for case in rules}
    asked = "\0".join(f"{case}/{path}" for case in rules for path in paths[case])
    ignored = set(sandbox.run("git", "check-ignore", "-z", "--stdin", cwd=repository, stdin=asked).stdout.split("\0"))
    assert len(ignored) > 2000
    for case, lines in rules.items():
        patterns = Patterns(lines)
        for path in paths[case]:
            assert patterns.matches(path) == (f"{case}/{path}" in ignored), (lines, path)


def test_no_line_raises():
    chance = random.Random(2)
    for _ in range(3000):
        Patterns(["".join(chance.choices("[]^!-\\*?/a&|~( :", k=chance.randint(1, 9)))]).matches("a/b")


@pytest.mark.parametrize(
    ("line", "path"),
    [
        ("*a" * 60 + "*b", "a" * 250),
        ("**/a/" * 60 + "b", "a/" * 200 + "c"),
        ("**/*a*a*/" * 30 + "b", "aaaa/" * 99 + "c"),
    ],
    ids=["stars", "folders", "both"],
)
def test_no_pattern_runs_away(line, path):
    start = time.process_time()
    assert not Patterns([line]).matches(path)
    assert time.process_time() - start < 1


def test_plain_names_do_not_load_pathspec(sandbox):
    code = "import sys, ctxroute.repo.patterns as d; d.Patterns(['.env', 'a/**']); print('pathspec' in sys.modules)"
    assert sandbox.run(sys.executable, "-c", code).stdout == "False\n"
