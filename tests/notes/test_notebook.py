import shutil
import time

import pytest

from ctxrouted.memory.notes.notebook import MAX_NOTES, Notebook, Run
from support.visibility import visibility_of


def test_a_failure_is_recalled_with_its_date_and_what_ended_it(desk):
    desk.run("pytest -q 2>&1 | tail -70", failed=False)
    desk.run("pytest -q", desk.failure.replace("0.31", "0.52"))
    desk.run("pytest -q", "13 passed", False, [(5, "before.py"), (15, "cart.py"), (16, ".env"), (25, "tax.py")])
    assert desk.texts() == [desk.recall("why does test_total_rounds_up fail?").text]
    assert desk.texts() == [
        "On 2027-01-02, `pytest -q` failed: FAILED tests/test_cart.py::test_total_rounds_up - KeyError: 'currency'"
        " | 1 failed, 12 passed in 0.52s. It passed after edits to tax.py, cart.py."
    ]


def test_only_the_same_command_in_the_same_conversation_ends_a_failure(desk):
    desk.run()
    desk.run("pytest", "13 passed", False, session="two")
    desk.run("make", "", False)
    assert desk.book.stats(desk.root)["fixed"] == 0


def test_replaying_calls_changes_nothing(desk):
    calls = [(desk.failure, True), ("." * 2000 + "\n13 passed", False), (desk.failure, True)]
    seen = []
    for _ in range(2):
        for at, (output, failed) in enumerate(calls):
            desk.observe(Run("one", f"c{at}", at, "/", "pytest", output, failed, [], is_live=False))
        seen.append(desk.store.run("SELECT * FROM notes ORDER BY id"))
    assert seen[0] == seen[1]
    assert len(seen[0]) == 2


def test_short_successes_and_silent_failures_get_no_note(desk):
    desk.run("make", "done", False)
    desk.run("make", "Exit code 1\n")
    assert desk.texts() == []


@pytest.mark.parametrize(
    ("prompt", "recalled"),
    [
        ("I get KeyError: 'currency' again", True),
        ("test_total_rounds_up又失败了", True),
        ("$ psql\npsql: error: connection to server at port 5432 failed: Connection refused\n", True),
        ("fix the failing test, there is an error", False),
        ("thanks, commit this", False),
        ("KeyError: 'user'", False),
        ("add a currency picker", False),
        ("add a case to tests/test_cart.py and run pytest", False),
        ("the connection to the server failed", False),
    ],
)
def test_only_specific_words_recall(desk, prompt, recalled):
    desk.run()
    desk.run("psql", "psql: error: connection to server at port 5432 failed: Connection refused")
    assert bool(desk.recall(prompt)) == recalled
    assert desk.recall(prompt, session="one") is None


def test_a_name_that_many_failures_share_recalls_none(desk):
    for number in range(8):
        desk.run(f"make t{number}", f"ShopError: in step_{number}")
    assert desk.recall("ShopError") is None


def test_the_note_with_a_fix_is_preferred_also_after_a_restart(desk):
    desk.run()
    desk.run("pytest", "13 passed", False, [(15, "cart.py")])
    desk.run(session="three")
    desk.book.close()
    desk.book = Notebook(desk.store)
    assert "edits to cart.py" in desk.recall("test_total_rounds_up").text


@pytest.mark.parametrize(
    ("command", "line", "edit"),
    [
        ("make", "ROOT/vault/a.py:3:", "b.py"),
        ("make", "/app/vault/a.py:3:", "b.py"),
        ("cd vault && make", "a.py:3:", "b.py"),
        ("mypy vault", "", "b.py"),
        ("make", "", "vault/a.py"),
        ("make -C vault", "", "b.py"),
        ("python -m vault.a", "", "b.py"),
        ("python -c 'from vault import a'", "", "b.py"),
        ("python va*/a.py", "", "b.py"),
        ("make", "\x1b[31mvault/a.py\x1b[0m:1", "b.py"),
        ("make", "vault/gone.py:3:", "b.py"),
        ("make", "    at pay (vault/a.py:3:1)\n" + "compiling\n" * 50, "b.py"),
    ],
)
@pytest.mark.parametrize("rules", [".gitignore", ".ctxrouteignore"])
def test_a_note_from_a_hidden_path_is_withheld_even_once_that_is_gone(sandbox, desk, command, line, edit, rules):
    sandbox.write(desk.root, {"vault/a.py": ""})
    desk.run(command, f"{line.replace('ROOT', str(desk.root))} error: LedgerError")
    desk.run(command, "", False, [(15, edit)])
    assert desk.recall("LedgerError")
    sandbox.write(desk.root, {rules: "vault/\n"})
    shutil.rmtree(desk.root / "vault")
    assert desk.recall("LedgerError") is None
    assert desk.texts() == desk.book.search(visibility_of(desk.root), "ledger", 5) == []


def test_a_note_from_a_hidden_file_of_another_project_is_not_taken(sandbox, desk):
    sandbox.repository({"vault/a.py": "", "open/a.py": "", ".ctxrouteignore": "vault/"}, "other")
    for folder in ("vault", "open"):
        desk.run(f"python ../other/{folder}/a.py", f"error: {folder}")
    assert desk.store.run("SELECT extract FROM notes") == [("error: open",)]


def test_libraries_output_and_words_like_paths_withhold_no_note(sandbox, desk):
    rules = ".venv\nbuild/\nlib/\n*.log\n"
    sandbox.write(desk.root, {".gitignore": rules, ".ctxrouteignore": "tmp/", ".venv/bin/pytest": "", "build/a.o": ""})
    output = 'File "/usr/lib/python3/json/decoder.py", line 3\nValueError: console.log(process.env) in /tmp/a/b.py'
    desk.run(".venv/bin/pytest && npm run build", output)
    assert len(desk.texts()) == 1


@pytest.mark.parametrize(
    ("command", "line"),
    [
        ("pytest --cov", "written to coverage.xml"),
        ("make", "cc -o a.o a.c"),
        ("dotnet test", "built bin/Debug/a.dll"),
        ("npm run coverage", "- Environments: .env"),
        ("npx jest", "    at run (node_modules/jest/run.js:3:1)"),
    ],
)
def test_everyday_failures_get_a_note(sandbox, desk, command, line):
    made = ["coverage.xml", "a.o", "bin/Debug/a.dll", "coverage/index.html", ".env", "node_modules/jest/run.js"]
    denied = '{"permissions": {"deny": ["Read(.env)", "Read(./node_modules/**)"]}}'
    sandbox.write(desk.root, dict.fromkeys(made, "") | {".gitignore": "\n".join(made), ".claude/settings.json": denied})
    desk.run(command, f"{line}\nerror: LedgerError")
    assert len(desk.texts()) == 1


def test_forgetting_leaves_no_trace_even_of_queued_notes(desk, tmp_path):
    desk.run()
    for number in range(30):
        desk.observe(Run(f"s{number}", "c", desk.start, "/", "pytest", desk.failure, True, []))
    desk.store.erase(["notes"], desk.root)
    desk.book.forget(desk.root)
    desk.book.flush()
    assert desk.recall("test_total_rounds_up") is None
    assert not any(b"rounds_up" in file.read_bytes() for file in tmp_path.iterdir())


def test_notes_are_bounded_and_recall_stays_quick(desk):
    for number in range(MAX_NOTES + 5):
        desk.run(f"pytest -k k{number}", f"FAILED t.py::test_case_{number} - KeyError: 'k{number}'", is_live=False)
    assert desk.book.stats(desk.root)["notes"] == MAX_NOTES
    assert desk.recall("test_case_0") is None
    prompt = "".join(f"Step {n}: the total_{n} of the cart raises KeyError\n" for n in range(60)) + "test_case_900"
    began = time.thread_time()
    assert all(desk.recall(prompt) for _ in range(100))
    assert (time.thread_time() - began) / 100 < 0.002
