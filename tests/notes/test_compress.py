import json

from support.sandbox import eventually


def test_a_failed_command_can_be_listed_searched_and_denied(sandbox, desk):
    root = sandbox.indexed({"cart.py": "def total():\n    return 1\n"})

    def compress(*arguments):
        return sandbox.run("ctxroute", "compress", *arguments, cwd=root)

    assert "No notes yet" in compress("recent").stderr
    call = {"tool_name": "Bash", "tool_use_id": "toolu_1", "tool_input": {"command": "pytest"}}
    failure = {"hook_event_name": "PostToolUseFailure", "error": f"Exit code 1\n{desk.failure}"}
    sandbox.hook(sandbox.payload("PostToolUseFailure.Bash", root, **call, **failure))
    (note,) = eventually(lambda: json.loads(compress("recent", "--json").stdout)["notes"])
    assert note["failed"] and "test_total_rounds_up" in note["text"]
    assert compress("search", "rounding").stdout == note["text"] + "\n"
    assert "No note matches" in compress("search", "giraffe").stderr
    assert "Failures: 1" in compress("stats").stdout
    assert json.loads(compress("stats", "--json").stdout)["notes"] == 1

    sandbox.write(sandbox.claude, {"settings.json": json.dumps({"permissions": {"deny": ["Read(tests/**)"]}})})
    assert compress("recent").stdout == ""
