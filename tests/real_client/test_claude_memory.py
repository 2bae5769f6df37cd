import pytest

from support.claude_api import call
from support.shop import SHOP

PROMPT = "what does evict_idle do?"
BODY = "oldest = time.time() - IDLE_SECONDS"


@pytest.fixture
def project(sandbox):
    root = sandbox.repository(SHOP)
    sandbox.run("ctxroute", "init", cwd=root)
    return root


def test_code_is_sent_once_per_window(claude, project):
    edit = call("Edit", file_path=str(project / "shop/cart.py"), old_string="quantity < 1", new_string="quantity <= 0")
    claude.ask(project, PROMPT, turns=[edit])
    assert claude.ask(project, PROMPT, "--continue").text.count(BODY) == 1
    claude.ask(project, "/compact", "--continue")
    compacted = claude.ask(project, PROMPT, "--continue").text
    assert compacted.count(BODY) == 1
    assert "Cart.add_item" in compacted
    cleared = claude.ask(project, "/clear", "--continue")
    after = claude.ask(project, PROMPT, "--resume", cleared.session_id).text
    assert after.count(BODY) == 1 and "Cart.add_item" not in after


def test_subagents_get_the_code_for_their_own_task(claude, project):
    def delegate(task):
        return call("Agent", description="Look", prompt=task, run_in_background=False)

    look = [call("Bash", command="true")]
    run = claude.ask(
        project,
        "delegate this",
        turns=[
            delegate(f"ERRAND0 {PROMPT}"),
            [delegate("ERRAND1 fix shipping_cost"), delegate("ERRAND2 explain renderInvoice")],
        ],
        subagents={"ERRAND0": [], "ERRAND1": look, "ERRAND2": look},
    )
    last = {
        mark: [r.text for r in run.of_kind("subagent") if mark in r.text][-1]
        for mark in ("ERRAND0", "ERRAND1", "ERRAND2")
    }
    assert BODY in last["ERRAND0"]
    assert "def shipping_cost" in last["ERRAND1"] and "function renderInvoice" not in last["ERRAND1"]
    assert "function renderInvoice" in last["ERRAND2"]
