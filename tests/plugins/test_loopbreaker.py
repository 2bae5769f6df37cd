import pytest

from support.shop import SHOP


@pytest.fixture
def talk(sandbox, harness):
    return harness.talk(sandbox.repository(SHOP))


def run(talk, error=None, seconds=0.1):
    if error is None:
        return talk.tool("PostToolUse.Bash", {"command": "pytest -q"})
    return talk.tool(
        "PostToolUseFailure.Bash", {"command": "pytest -q"}, error=f"Exit code 1\nE  {error}\n1 failed in {seconds}s"
    )


def test_third_like_failure_brings_one_note(talk):
    notes = [run(talk, "KeyError: 'id'", seconds) for seconds in (0.1, 0.2, 0.3, 0.4, 0.5)]
    assert [bool(note) for note in notes] == [False, False, True, False, False]
    assert "`pytest -q` has failed 3 times" in notes[2]


@pytest.mark.parametrize(
    ("between", "noted"), [("pass", False), ("other error", False), ("subject", False), ("try again", True)]
)
def test_what_clears_it(talk, between, noted):
    run(talk, "KeyError"), run(talk, "KeyError")
    {
        "pass": lambda: run(talk),
        "other error": lambda: run(talk, "TypeError"),
        "subject": lambda: talk.say("look at the invoices instead"),
        "try again": lambda: talk.say("try again"),
    }[between]()
    assert bool(run(talk, "KeyError")) == noted


def test_rejected_edits_are_heard_from_the_batch(talk):
    notes = [talk.event("PostToolBatch.Edit-rejected") for _ in range(3)]
    assert notes[:2] == ["", ""] and "calc.py has failed 3 times" in notes[2]


def test_a_call_reported_alone_and_in_its_batch_counts_once(talk):
    assert not any(talk.event(name) for name in ["PostToolUseFailure.Bash", "PostToolBatch.Bash-failed"] * 2)


@pytest.mark.parametrize("same_error", [True, False])
def test_three_edits_to_one_place(talk, same_error):
    notes = []
    for step in range(4):
        talk.edit("shop/pricing.py", "if express", "if express ")
        notes.append(run(talk, f"assert 5 == {0 if same_error else step}"))
    assert [bool(note) for note in notes] == [False, False, same_error, False]
    assert not same_error or "shop/pricing.py:9" in notes[2]


def test_back_and_forth(talk):
    notes = [talk.edit("shop/pricing.py", *change) for change in [("* 2", "* 3"), ("* 3", "* 2")] * 3]
    assert [bool(note) for note in notes] == [False, False, False, True, False, False]
    assert "shop/pricing.py" in notes[3]


def test_changes_through_the_shell_and_different_probes_are_no_loop(talk):
    for step in range(4):
        talk.shell(f"sed -i.bak 's/^/#{step}/' shop/cart.py")
        assert run(talk, "KeyError") == ""
    assert not any(talk.shell(f"git show-ref --verify --quiet refs/heads/{name}") for name in "abcd")


def test_three_wrong_guesses_at_one_line_whose_errors_differ_a_little(talk):
    notes = []
    for kind in ("str", "NoneType", "list"):
        talk.edit("shop/pricing.py", "if express", "if express ")
        notes.append(run(talk, f"TypeError: unsupported operand: '{kind}'\nFAILED tests/a.py::test_cost - TypeError"))
    assert [bool(note) for note in notes] == [False, False, True]


def test_calls_that_were_never_tried_are_no_loop(talk):
    cancelled = ("Read", {"file_path": "a"}, "<tool_use_error>Cancelled: parallel tool call errored</tool_use_error>")
    assert talk.batch(cancelled, cancelled, cancelled) == ""


def test_questions_that_the_user_waves_away_are_no_loop(talk):
    declined = ("AskUserQuestion", {"questions": []}, "<tool_use_error>Answer questions?</tool_use_error>")
    assert talk.batch(declined, declined, declined) == ""


def test_a_quiet_look_between_failures_changes_nothing(talk):
    notes = []
    for _ in range(3):
        talk.shell("ls shop 2>/dev/null")
        notes.append(run(talk, "KeyError"))
    assert [bool(note) for note in notes] == [False, False, True]
