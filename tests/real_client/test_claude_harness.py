"""The harness itself. If one of these fails after an upgrade of Claude Code, the fault is not in ctxroute."""

import pytest

from support.claude_api import call


@pytest.fixture
def project(sandbox):
    return sandbox.repository({"notes.txt": "the heron stands still\n"})


def test_scripted_tool_calls_run_and_the_client_has_no_route_out(claude, project):
    read = call("Read", file_path=str(project / "notes.txt"))
    routes = call("Bash", command="echo routes=$(tail -n +2 /proc/net/route | wc -l)")
    run = claude.ask(project, "look around", turns=[["Looking.", read], lambda request: routes, "Seen."])
    assert "the heron stands still" in run.text
    assert "routes=0" in run.text
    assert run.result["result"] == "Seen."


def test_a_subagent_follows_its_own_script(claude, project):
    delegate = call("Agent", description="Read notes", prompt="ERRAND: read the notes", run_in_background=False)
    errand = [call("Read", file_path=str(project / "notes.txt")), "It is about a bird."]
    run = claude.ask(project, "delegate this", turns=[delegate], subagents={"ERRAND": errand})
    assert "heron" in run.of_kind("subagent")[-1].text
    assert "about a bird" in run.text
    assert "heron" not in run.text


def test_a_conversation_can_be_continued_compacted_and_resumed(claude, project):
    first = claude.ask(project, "remember the walnut")
    assert "walnut" in claude.ask(project, "and then", "--continue").text
    assert claude.ask(project, "/compact", "--continue").of_kind("compaction")
    resumed = claude.ask(project, "go on", "--resume", first.session_id)
    assert claude.model.summary in resumed.text
    assert "walnut" not in resumed.text


def test_an_assertion_in_a_script_fails_the_test(claude, project):
    def picky(request):
        assert request.kind == "subagent", "raised in the script"

    with pytest.raises(AssertionError, match="raised in the script"):
        claude.ask(project, "hello", turns=[picky])
