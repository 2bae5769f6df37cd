import json

import pytest

from support.shop import SHOP

PATH = "shop/pricing.py"


@pytest.fixture
def talk(sandbox, harness):
    sandbox.write(sandbox.home, {".config/ctxroute/config.toml": "strict_edits = true"})
    return harness.talk(sandbox.repository(SHOP), transcript_path=str(sandbox.home / "t.jsonl"))


def write(talk, path=PATH):
    talk.tool("PreToolUse.Write", {"file_path": str(talk.root / path), "content": "x"})
    return talk.reply.get("hookSpecificOutput", {}).get("permissionDecision")


def edit(talk, old="base * 2"):
    context = talk.tool("PreToolUse.Edit", {"file_path": str(talk.root / PATH), "old_string": old, "new_string": "x"})
    return context or talk.reply.get("hookSpecificOutput", {}).get("permissionDecision")


def test_write_over_an_unread_file_is_denied_even_if_it_was_sent(talk):
    assert "def shipping_cost" in talk.say("fix shipping_cost")
    talk.subagent("other").read(PATH)
    assert [write(talk), write(talk), write(talk, "new.py"), write(talk, "shop/__init__.py")] == [
        "deny",
        "deny",
        None,
        None,
    ]


@pytest.mark.parametrize("how", ["Read", "cat", "@", "own write", "transcript"])
def test_any_kind_of_read_is_enough(sandbox, talk, how):
    absolute = str(talk.root / PATH)
    record = json.dumps({"toolUseResult": {"file": {"filePath": absolute}}})
    {
        "Read": lambda: talk.read(PATH),
        "cat": lambda: talk.shell(f"cat {PATH}"),
        "@": lambda: talk.say(f"tidy @{PATH}"),
        "own write": lambda: talk.tool("PostToolUse.Write", {"file_path": absolute, "content": SHOP[PATH]}),
        "transcript": lambda: sandbox.write(sandbox.home, {"t.jsonl": f"{record}\n{record[:30]}"}),
    }[how]()
    assert (write(talk), edit(talk)) == (None, None)


def test_edit_to_unseen_lines_is_denied_only_if_strict(sandbox, talk):
    talk.read(PATH, 1, 4)
    assert [edit(talk, "coupon is None"), edit(talk)] == [None, "deny"]
    sandbox.write(sandbox.home, {".config/ctxroute/config.toml": ""})
    assert edit(talk) is None


@pytest.mark.parametrize("how", ["sent", "grep", "own edit"])
def test_lines_known_in_other_ways(talk, how):
    {
        "sent": lambda: talk.say("fix shipping_cost"),
        "grep": lambda: talk.shell("grep -rn express shop"),
        "own edit": lambda: talk.edit(PATH, "if express", "if  express"),
    }[how]()
    assert edit(talk) is None


def test_files_met_through_the_shell(talk):
    talk.shell("cat shop/auth/*.py")
    talk.shell("printf 'x = 1' > made.py")
    assert [write(talk, "shop/auth/tokens.py"), write(talk, "made.py")] == [None, None]


def test_what_was_read_follows_a_rename_but_not_a_deletion(sandbox, harness):
    talk = harness.talk(sandbox.repository(SHOP | {"twin.py": SHOP["shop/cart.py"] + "# other\n"}))
    talk.read("shop/cart.py"), talk.read("shop/auth/tokens.py")
    (talk.root / "shop/cart.py").unlink()
    (talk.root / "shop/auth/tokens.py").rename(talk.root / "moved.py")
    harness.index(talk.root).rescan()
    assert [write(talk, "twin.py"), write(talk, "moved.py")] == ["deny", None]
    assert talk.tool("PreToolUse.Edit", {"file_path": str(talk.root / "moved.py"), "old_string": "json.loads"}) == ""
