from support.claude_api import call
from support.shop import SHOP


def test_fill_warning_handoff_and_clear(claude, sandbox):
    root = sandbox.repository(SHOP | {"specs/coupons/tasks.md": "- [ ] Reject expired coupons\n"})
    sandbox.run("ctxroute", "init", cwd=root)
    claude.model.usage["input_tokens"] = 280_000
    edit = call("Edit", file_path=str(root / "shop/pricing.py"), old_string="/ 100", new_string="/ 100.0")
    first = claude.ask(root, "Make coupons stack for loyal customers", turns=[edit])
    later = claude.ask(root, "thanks", "--continue")
    (transcript,) = sandbox.claude.glob(f"projects/*/{first.session_id}.jsonl")
    warnings = [
        line for line in transcript.read_text().splitlines() if "hook_system_message" in line and "/handoff" in line
    ]
    assert len(warnings) == 1 and "being compacted" not in later.text

    claude.model.usage["input_tokens"] = 100
    assert claude.ask(root, "/handoff", "--continue").of_kind("main") == []
    cleared = claude.ask(root, "/clear", "--continue")
    request = claude.ask(root, "go on", "--resume", cleared.session_id)
    for expected in (
        "Make coupons stack for loyal customers",
        "Reject expired coupons",
        "Files changed: shop/pricing.py",
    ):
        assert request.text.count(expected) == 1
    assert "old_string" not in request.text
