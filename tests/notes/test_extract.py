import random
import time
from pathlib import Path

import pytest

from ctxrouted.memory.notes.clues import clues_of
from ctxrouted.memory.notes.commands import deserves_note, origins_of
from ctxrouted.memory.notes.extract import EXTRACT_CHARS, cleaned, extract

TOKEN = "ghp_" + "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xY1zA2"
FAILURES = {
    "pytest": ["FAILED tests/test_a.py::test_sum - assert 1 == 2", "1 failed, 3 passed in 0.1s"],
    "unittest": ["FAIL: test_sum (a.Sums.test_sum)", "AssertionError: 1 != 2", "FAILED (failures=1)"],
    "jest": ["● Cart › adds tax", "Expected: 3", "Received: 2", "Tests: 1 failed, 4 passed, 5 total"],
    "vitest": ["FAIL src/a.test.ts > adds tax", "AssertionError: expected 2 to be 3", "Tests 1 failed | 4 passed (5)"],
    "go": ["--- FAIL: TestSum (0.00s)", "sum_test.go:9: got 2, want 3", "FAIL example.com/sum 0.002s"],
    "cargo": ["test sums::adds ... FAILED", "left: 2", "test result: FAILED. 3 passed; 1 failed; 0 ignored"],
    "rustc": ["error[E0308]: mismatched types", "--> src/main.rs:4:5", "error: could not compile `sum`"],
    "maven": ["[ERROR] SumTest.adds:12 expected: <3> but was: <2>", "[INFO] BUILD FAILURE"],
    "gradle": ["SumTest > adds() FAILED", "java.lang.AssertionError: no", "BUILD FAILED in 2s"],
    "rspec": ["rspec ./spec/sum_spec.rb:4 # Sum adds", "expected: 3", "5 examples, 1 failure"],
    "tsc": ["src/a.ts(3,7): error TS2322: Type 'string' is not assignable", "Found 1 error in src/a.ts:3"],
    "gcc": ["ring.c:4:5: error: 'size' undeclared", "make: *** [Makefile:2: all] Error 1"],
    "traceback": ['File "app.py", line 3, in main', "shop.errors.OutOfStockError: no pears"],
}


@pytest.mark.parametrize("tool", FAILURES)
def test_the_telling_lines_are_kept(tool):
    noise = "".join(f"working on step {number}\n" for number in range(40))
    output = noise + noise.join(f"  \x1b[31m{line}\x1b[0m\r\n" for line in FAILURES[tool]) + noise
    found = extract(cleaned(output, Path("/shop")))
    assert found.shows_failure
    assert sorted(found.text.split(" | ")) == sorted(" | ".join(FAILURES[tool]).split(" | "))


@pytest.mark.parametrize("verdict", ["== 3 passed, 1 xfailed in 1s ==", "test result: ok. 3 passed; 0 failed", "OK"])
def test_a_pass_is_no_failure(verdict):
    assert not extract(f"ValueError: logged by a test\n{verdict}").shows_failure


@pytest.mark.parametrize(
    "command",
    [
        *("cat a.py", "sed -n 1,9p a.py", "cd src && grep -r x . | head", "git -C src diff", "git --no-pager log"),
        *("env", "env | sort", "FOO=1 printenv", "ls -la", "/bin/cat a", "pytest; cat a.py", "echo $KEY", ""),
        *("source .env && pytest", "node --env-file=.env.local a.js", "openssl rsa -in 'tls/server.key'"),
    ],
)
def test_commands_without_a_note(command):
    assert not deserves_note(command)


@pytest.mark.parametrize(
    "command",
    [
        *("cd web && npm test 2>&1 | tail -20", "env CI=1 make", "sed -i s/a/b/ a.py && pytest", "./catalog.sh"),
        *("pytest -k 'a; cat b'", "cat > a.py <<'EOF'\nhead = 1\nEOF\npython a.py"),
    ],
)
def test_commands_with_a_note(command):
    assert deserves_note(command)


def test_no_cut_or_colour_leaves_part_of_a_secret(desk):
    for padding in range(60, 150, 7):
        coloured = f"{TOKEN[:9]}\x1b[1m{TOKEN[9:]}"
        desk.run(f"deploy {'x' * (padding - 50)} {TOKEN}", f"error: {'x' * padding} {coloured}")
    assert desk.texts()
    assert TOKEN[:6] not in str(desk.store.run("SELECT * FROM notes"))


def test_a_huge_output_keeps_its_ending(desk):
    desk.run(output="compiling\n" * 300_000 + desk.failure)
    assert "1 failed, 12 passed" in desk.texts()[0]


def test_any_output_is_quick_and_gives_a_short_line():
    chance = random.Random(4)
    pieces = [*(line for lines in FAILURES.values() for line in lines), *"\n\r\0\x1b\ud800 '\"\\/.:|(=a1é中"]
    pieces += ["\x1b[", "\x1b]", "<<E\n", "Error", "a=", "../", " > ", "make", "test_", TOKEN]
    for _ in range(200):
        text = "".join(chance.choice(pieces) * chance.choice([1, 1, 1, 5, 2000]) for _ in range(20))[:30_000]
        began = time.thread_time()
        found = extract(cleaned(text, Path("/shop")))
        deserves_note(text[:10_000])
        clues_of(found.findings)
        origins_of(text[:10_000], text, "/shop", Path("/shop"))
        assert time.thread_time() - began < 0.5
        assert len(found.text.encode().decode()) <= EXTRACT_CHARS
        assert not {"\n", "\x1b", "\0"} & set(found.text)
