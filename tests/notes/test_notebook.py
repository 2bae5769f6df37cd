import time

import pytest

from ctxrouted.memory.notes.notebook import MAX_NOTES, Notebook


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
            desk.book.observe(desk.root, "one", f"c{at}", at, "pytest", output, failed, [], summarise=False)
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
        ("make", "/home/dev/shop/vault/a.py:3:", "b.py"),
        ("make", "/app/vault/a.py:3:", "b.py"),
        ("cd vault && make", "a.py:3:", "b.py"),
        ("mypy vault", "", "b.py"),
        ("make", "", "vault/a.py"),
    ],
)
def test_a_note_that_names_a_denied_path_is_withheld(desk, command, line, edit):
    def is_hidden(path):
        return path.startswith("vault/")

    desk.run(command, f"{line} error: LedgerError")
    desk.run(command, "", False, [(15, edit)])
    assert desk.recall("LedgerError")
    assert desk.recall("LedgerError", is_hidden=is_hidden) is None
    assert desk.texts(is_hidden) == desk.book.search(desk.root, "ledger", 5, is_hidden) == []


def test_forgetting_leaves_no_trace_even_of_queued_notes(desk, tmp_path):
    desk.run()
    for number in range(30):
        desk.book.observe(desk.root, f"s{number}", "c", desk.start, "pytest", desk.failure, True, [])
    desk.store.erase(["notes"], desk.root)
    desk.book.forget(desk.root)
    desk.book.flush()
    assert desk.recall("test_total_rounds_up") is None
    assert not any(b"rounds_up" in file.read_bytes() for file in tmp_path.iterdir())


def test_notes_are_bounded_and_recall_stays_quick(desk):
    for number in range(MAX_NOTES + 5):
        desk.run(f"pytest -k k{number}", f"FAILED t.py::test_case_{number} - KeyError: 'k{number}'", summarise=False)
    assert desk.book.stats(desk.root)["notes"] == MAX_NOTES
    assert desk.recall("test_case_0") is None
    prompt = "".join(f"Step {n}: the total_{n} of the cart raises KeyError\n" for n in range(60)) + "test_case_900"
    began = time.thread_time()
    assert all(desk.recall(prompt) for _ in range(100))
    assert (time.thread_time() - began) / 100 < 0.002
