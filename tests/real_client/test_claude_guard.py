"""A command really runs here if the guard fails, so each touches nothing but the scratch home."""

from support.claude_api import call


def test_the_guard_stops_commands_that_the_user_had_allowed(claude, sandbox):
    root = sandbox.repository({"a.py": "1\n"})
    sandbox.run("ctxroute", "init", cwd=root)
    sandbox.write(root, {"a.py": "22\n"})
    commands = [f"chmod -R u+r {sandbox.home} && touch denied", "git reset --hard", "touch passed"]
    watching = call("Monitor", command="git checkout -- .", description="Watch", timeout_ms=5000, persistent=False)
    run = claude.ask(root, "tidy up", turns=[watching, *(call("Bash", command=command) for command in commands)])
    assert '"discard-changes" to guard_allow_rules' in run.text
    assert '"recursive-permissions" to guard_allow_rules' in run.text
    assert '"hard-reset" to guard_allow_rules' in run.text
    assert not (root / "denied").exists()
    assert (root / "a.py").read_text() == "22\n"
    assert (root / "passed").exists()
