import pytest

from support.shop import SHOP
from support.talk import Talk, in_process

TOKEN = "ghp_" + "a1B2" * 9
SPEC = {"specs/coupons/tasks.md": "- [ ] Reject expired coupons\n"}


@pytest.fixture
def root(sandbox):
    return sandbox.repository(SHOP | SPEC)


def in_process_number(harness, root, number):
    harness.index(root)
    return Talk(harness.sandbox, root, in_process(harness.dispatcher, harness.sandbox.env | {"CLAUDE_PID": number}))


def test_content_and_who_receives_it(harness, root):
    talk, parallel = in_process_number(harness, root, "1"), in_process_number(harness, root, "2")
    parallel.event("SessionStart.startup")
    talk.say(f"Make coupons stack, and deploy with {TOKEN}")
    talk.say("ok, go ahead")
    todos = [{"content": "Cap the discount", "status": "in_progress"}, {"content": "Read it", "status": "completed"}]
    talk.tool("PostToolUse.Bash", {"todos": todos}, tool_name="TodoWrite")
    talk.tool(
        "PostToolUse.Bash", {"subject": "Tell billing"}, tool_name="TaskCreate", tool_response={"task": {"id": "7"}}
    )
    talk.edit("shop/pricing.py", "/ 100", "/ 100.0")
    talk.shell("rmdir missing-folder")
    harness.index(root).rescan()
    talk.say("/handoff mind the rounding")
    assert talk.reply["decision"] == "block" and "Handoff saved" in talk.reply["reason"]

    others = [parallel.say("thanks"), parallel.event("SessionStart.compact"), parallel.event("SessionStart.clear")]
    assert not any("Handoff" in context for context in others)
    following = in_process_number(harness, root, "1")
    context = following.event("SessionStart.clear")
    expected = ["Make coupons stack", "mind the rounding", "Reject expired coupons", "Cap the discount", "Tell billing"]
    expected += [
        "Files changed: shop/pricing.py",
        "shop/pricing.py:1-4 apply_discount",
        "on main",
        "rmdir missing-folder",
    ]
    assert [text for text in expected if text not in context] == []
    assert (
        TOKEN not in context and "Read it" not in context and "received the handoff" in following.reply["systemMessage"]
    )
    assert "Handoff" not in harness.talk(root).event("SessionStart.startup")
    following.say("/handoff")
    assert "Make coupons stack" in harness.talk(root).event("SessionStart.startup")


def test_at_most_4_kb_and_lapses(harness, root):
    talk = harness.talk(root)
    for _ in range(5):
        talk.say("修复购物车" * 500)
    talk.tool("PostToolUse.Bash", {"todos": [{"content": "😀" * 500}] * 30}, tool_name="TodoWrite")
    talk.shell("rmdir missing-folder")
    talk.say("/handoff")
    context = harness.talk(root).event("SessionStart.startup")
    assert "rmdir missing-folder" in context and len(context.encode()) <= 4000
    talk.say("/handoff")
    harness.engine.memory.store.run("UPDATE handoffs SET at = at - 12 * 3600")
    assert "Handoff" not in harness.talk(root).event("SessionStart.startup")


def test_from_a_terminal_and_across_a_start_that_the_daemon_missed(sandbox, root):
    sandbox.run("ctxroute", "index", cwd=root)
    assert "nothing to hand off" in sandbox.run("ctxroute", "handoff", cwd=root, check=False).stderr
    Talk(sandbox, root).say("Make coupons stack")
    assert "Make coupons stack" in sandbox.run("ctxroute", "handoff", cwd=root).stdout
    sandbox.run("ctxrouted", "restart")
    assert "Make coupons stack" in Talk(sandbox, root).say("go on")


def test_a_command_of_the_users_own_is_kept(sandbox, root):
    sandbox.write(sandbox.claude, {"commands/handoff.md": "mine"})
    assert "of your own" in sandbox.run("ctxroute", "init", cwd=root).stdout
    talk = Talk(sandbox, root)
    talk.say("/handoff")
    assert "decision" not in talk.reply
    sandbox.run("ctxroute", "uninstall", cwd=root)
    assert (sandbox.claude / "commands/handoff.md").read_text() == "mine"


def test_holds_nothing_of_files_that_are_kept_back(sandbox, harness, root):
    sandbox.commit(root, {".ctxrouteignore": "private/", "private/merger.txt": "a"})
    talk = harness.talk(sandbox.write(root, {"private/merger.txt": "error: acme\n", ".env": "error: acme\n"}))
    talk.say("Make coupons stack")
    talk.edit("private/merger.txt", "acme", "acme inc")
    talk.shell("cat .env private/merger.txt missing.txt")
    assert "acme" not in str(harness.engine.memory.store.run("SELECT * FROM threads"))
    orientation = harness.talk(root).event("SessionStart.startup")
    talk.say("/handoff")
    assert not any(word in orientation + talk.reply["reason"] for word in ("merger", "acme", ".env"))


def test_work_after_the_handoff_is_included(harness, root):
    talk = harness.talk(root)
    talk.say("Make coupons stack")
    talk.say("/handoff mind the rounding")
    talk.say("Also translate the invoices")
    context = harness.talk(root).event("SessionStart.startup")
    assert "translate the invoices" in context and "mind the rounding" in context


def test_only_the_hidden_path_is_taken_from_the_users_words(sandbox, harness):
    rules = '{"permissions": {"deny": ["Read(**/*.env)", "Read(*.key)", "Read(vault/**)"]}}'
    root = sandbox.repository(SHOP | {".env": "", "vault/a.py": "", ".claude/settings.json": rules})
    talk = harness.talk(root)
    talk.say("make total read .env, process.env and event.key as vault/a.py does")
    talk.say("/handoff")
    assert "make total read .env, process.env and event.key as (a hidden file) does" in talk.reply["reason"]


@pytest.mark.parametrize("lead", ["\x1b[31mvault/a.py\x1b[0m:1\n", "vault/a.py:1\n" + "working\n" * 2000])
def test_a_failure_from_a_hidden_file_is_left_out(sandbox, harness, lead):
    talk = harness.talk(sandbox.repository(SHOP | {"vault/a.py": "", ".ctxrouteignore": "vault/"}))
    talk.say("make coupons stack")
    talk.tool("PostToolUseFailure.Bash", {"command": "make"}, error=f"{lead}error: LedgerError")
    talk.say("/handoff")
    assert "coupons" in talk.reply["reason"] and "LedgerError" not in talk.reply["reason"]


@pytest.mark.parametrize("command", ["docker login -p {}", "redis-cli -a {}", "psql postgres://ann:{}@db/a.b"])
def test_a_secret_in_a_failing_command_is_not_stored(sandbox, harness, command):
    talk = harness.talk(sandbox.repository(SHOP))
    talk.tool("PostToolUseFailure.Bash", {"command": command.format("Tr0ub4dor3x")}, error="error: denied")
    talk.say("/handoff")
    harness.engine.memory.notebook.flush()
    harness.engine.memory.store.commit()
    stored = b"".join(path.read_bytes() for path in sandbox.home.rglob("memory.db*"))
    assert b"error: denied" in stored and b"Tr0ub4dor3x" not in stored


def handoff_of(talk):
    talk.say("/handoff")
    return talk.reply["reason"]


def test_it_tells_of_the_work_under_way_and_not_of_the_first_question(harness, root):
    talk = harness.talk(root)
    exchanges = [
        ("How does the session store decide who is logged in, and where is that configured for staging?", "By token."),
        ("thanks", "You are welcome."),
        ("and the invoices?", "They are rendered in web/invoice.ts."),
        ("Coupons should stack, up to a limit, and the invoice should list each of them on a line of its own", ""),
    ]
    for prompt, answer in exchanges:
        talk.say(prompt)
        talk.event("Stop", last_assistant_message=answer)
    talk.event("Stop", last_assistant_message="Some detail. " * 300 + "Cap the sum (A), or each coupon (B)?")
    talk.say("B")
    talk.batch(("AskUserQuestion", {}, 'User has answered your questions: "Round up or down?"="Down". Go on.'))
    plan = "# Stack coupons\n\n## Context\n" + "Background.\n" * 300 + "## Steps\n1. Cap each\n2. List them\n"
    talk.event("PostToolUse.ExitPlanMode", tool_response={"plan": plan})
    answer = (
        "Capped.\n```\n" + "code()\n" * 50 + "```\n" + "More detail.\n" * 200 + "## Remaining\n- the invoice lines\n"
    )
    talk.event("Stop", last_assistant_message=answer)
    talk.event("Stop", last_assistant_message="API Error: no connection")
    text = handoff_of(talk)
    expected = [
        "Coupons should stack",
        "or each coupon (B)?\n\nUser, last: B\nAgent: Capped.",
        "1. Cap each\n2. List them",
    ]
    expected += ["Round up or down? Down", "the invoice lines"]
    assert [part for part in expected if part not in text] == []
    assert [part for part in ("session store", "code()", "API Error") if part in text] == []


def test_a_request_outlives_a_run_of_short_replies(harness, root):
    talk = harness.talk(root)
    talk.say("Coupons should stack, up to a limit, and the invoice should list each of them on a line of its own")
    for number in range(9):
        talk.say(f"a bit more, {number}")
    assert "An earlier request, in the user's words: Coupons should stack" in handoff_of(talk)


@pytest.mark.parametrize("is_hidden_at_first", [True, False])
def test_an_answer_that_may_quote_a_hidden_file_is_left_out(sandbox, harness, is_hidden_at_first):
    root = sandbox.repository(SHOP | {"vault/deal.md": "acme\n", ".ctxrouteignore": "vault/" * is_hidden_at_first})
    talk = harness.talk(root)
    talk.say("make coupons stack")
    talk.subagent("reader").read("vault/deal.md")
    talk.event("Stop", last_assistant_message=f"We are buying acme with {TOKEN}.")
    stored = str(harness.engine.memory.store.run("SELECT * FROM threads"))
    assert ("acme" in stored) == ("acme" in handoff_of(talk)) == (not is_hidden_at_first) and TOKEN not in stored
    sandbox.write(root, {".ctxrouteignore": "vault/"})
    following = harness.talk(root)
    context = following.event("SessionStart.startup") + handoff_of(following)
    assert "coupons" in context and "acme" not in context


@pytest.mark.parametrize("way", ["@", "git show HEAD:vault/deal.md", "cut -c1-9 vault/deal.md", "cat ~/.aws/keys"])
def test_other_ways_to_see_a_hidden_file(sandbox, harness, way):
    sandbox.write(sandbox.home, {".aws/keys": "acme\n"})
    talk = harness.talk(sandbox.repository(SHOP | {"vault/deal.md": "acme\n", ".ctxrouteignore": "vault/"}))
    talk.say("make coupons stack" + " as in @vault/deal.md" * (way == "@"))
    talk.shell("true" if way == "@" else way)
    talk.event("Stop", last_assistant_message="We are buying acme.")
    assert "acme" not in str(harness.engine.memory.store.run("SELECT * FROM threads"))
    assert "answers are left out" in handoff_of(talk)


def test_a_file_that_git_ignores_costs_the_answer_of_its_own_turn(sandbox, harness):
    talk = harness.talk(sandbox.repository(SHOP | {".gitignore": "notes/\n", "notes/plan.md": "acme\n"}))
    talk.say("read my notes")
    talk.read("notes/plan.md")
    talk.event("Stop", last_assistant_message="They are about acme.")
    talk.say("now make coupons stack")
    talk.event("Stop", last_assistant_message="They stack.")
    text = handoff_of(talk)
    assert "They stack." in text and "acme" not in text
