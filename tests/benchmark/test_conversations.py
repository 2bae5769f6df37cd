import json
import sys
import time
import uuid
from datetime import UTC, datetime
from pathlib import Path

import pytest

from ctxroute.agents.claude.exchanges import read_exchanges
from ctxroute.agents.events import PromptSubmitted, Reply, SubagentStarted, ToolsFinished
from ctxroute.errors import CtxrouteError
from ctxrouted.memory.shell_lookups import Search, View, lookups_in
from ctxrouted.reports.benchmark.miner import Miner
from ctxrouted.reports.benchmark.playback import play
from ctxrouted.reports.benchmark.repository import Repository
from ctxrouted.reports.benchmark.stage import open_stage
from ctxrouted.reports.benchmark.tally import Score
from ctxrouted.reports.benchmark.turns import Step, Turn, read_turns
from support.shop import PRICING, SHOP

SCRIPT = Path(__file__).parents[2] / "benchmarks/conversations.py"
PROMPT = "Raise shipping_cost for heavy parcels"
SOON = time.time() + 3600  # after the commits that the tests make


class Transcript:
    """Writes records as Claude Code does."""

    def __init__(self, cwd, at=SOON, **fields):
        self.records = []
        self.cwd = cwd
        self._fields = {"timestamp": datetime.fromtimestamp(at, UTC).isoformat(), "gitBranch": "main", **fields}

    def add(self, role, content, **fields):
        message = {"id": uuid.uuid4().hex, "content": content}
        record = {"type": role, "uuid": uuid.uuid4().hex, "cwd": str(self.cwd), "message": message}
        self.records.append(record | self._fields | fields)
        return self

    def say(self, prompt, answer="Done."):
        return self.add("user", prompt).add("assistant", [{"type": "text", "text": answer}])

    def call(self, tool, given, output="", result=None, failed=False, name=None):
        name = name or uuid.uuid4().hex
        self.add("assistant", [{"type": "tool_use", "id": name, "name": tool, "input": given}])
        block = {"type": "tool_result", "tool_use_id": name, "content": output, "is_error": failed}
        return self.add("user", [block], toolUseResult=result or {"stdout": output})

    def raise_price(self, before=PRICING):
        edit = {"file_path": f"{self.cwd}/shop/pricing.py", "old_string": "8.9", "new_string": "9.9"}
        self.say(PROMPT)
        self.call("Bash", {"command": "grep -rn shipping_cost . | head"}, "./shop/pricing.py:6:def shipping_cost")
        self.call("Bash", {"command": "cd shop && sed -n '6,8p' pricing.py"})
        return self.call("Edit", edit, result={"originalFile": before})

    def text(self):
        return "".join(json.dumps(record) + "\n" for record in self.records)

    def save(self, sandbox, name="session"):
        sandbox.write(sandbox.claude, {f"projects/any/{name}.jsonl": self.text()})
        return sandbox.claude / f"projects/any/{name}.jsonl"


@pytest.fixture
def shop(sandbox):
    return sandbox.repository(SHOP)


def mined(root, transcript, tips=("main",)):
    repository = Repository(root)
    miner = Miner(repository, "shop")
    commits = [repository.output("rev-parse", tip).strip() for tip in tips]
    return list(miner.turns("session", read_exchanges(transcript), lambda *_: commits)), miner.left_out


def benchmark(sandbox, root, *options, check=True):
    return sandbox.run("ctxroute", "benchmark", "--conversations", *options, cwd=root, check=check)


def commit_at(sandbox, root, files, at, *options):
    sandbox.write(root, files)
    sandbox.git(root, "add", "-A")
    user = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    date = {"GIT_COMMITTER_DATE": f"{int(at)} +0000"}
    sandbox.run("git", *user, "commit", "-q", "-m", "Change", *options, cwd=root, env=date)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("rg -t py -n 'a b' src | grep -v test", [Search("a b", places=("/p", "/p/src"))]),
        ("git -C x grep -A 3 -e -flag", [Search("-flag", places=("/p", "/p/x"))]),
        ("find . -type f -name '*.py' | xargs cat", [Search("*.py", by_name=True, places=("/p",))]),
        ("cd src && cat a.py 2>/dev/null", [View("/p/src/a.py", None)]),
        ("nl -ba a.py | sed -n '5,9p'", [View("/p/a.py", (5, 9))]),
        ("head -40 a.py", [View("/p/a.py", (1, 40))]),
        ("cat a.py > b.py; sed -i s/a/b/ c.py; pytest | tail -5; grep $(date)", []),
        ("cat > a.py <<END\ngrep x y\nEND", []),
    ],
)
def test_lookups_in_the_shell(script, expected):
    assert list(lookups_in(script, "/p")) == expected


def test_a_turn_is_labelled(sandbox, shop):
    transcript = Transcript(Path("/elsewhere/shop")).raise_price()
    transcript.call("Read", {"file_path": "/elsewhere/shop/shop/cart.py"}, failed=True)
    transcript.call("Read", {"file_path": "/etc/hosts"})
    transcript.call("Write", {"file_path": "/elsewhere/shop/new.py", "content": "x"})
    transcript.say("<ide_opened_file>cart.py</ide_opened_file>check it", "It is right.")
    transcript.call("Read", {"file_path": "/elsewhere/shop/shop/pricing.py"}, "     2\ta\n     3\tb")
    (first, second), _ = mined(shop, transcript.save(sandbox))
    assert first.steps == [
        Step("search", 0, "", pattern="shipping_cost", found={"shop/pricing.py": [6]}),
        Step("read", 1, "", path="shop/pricing.py", lines=(6, 8)),
        Step("edit", 2, "", path="shop/pricing.py"),
    ]
    assert (first.gold, first.new, first.exact) == ({"shop/pricing.py": [8]}, ["new.py"], True)
    assert (second.prompt, second.answer, second.known) == ("check it", "It is right.", ["shop/pricing.py"])
    assert second.steps[0].lines == (2, 3)


@pytest.mark.parametrize("linked_by", ["meta", "result"])
def test_subagents_have_their_own_files(sandbox, shop, linked_by):
    own = Transcript(shop, isSidechain=True).say("Find the cart").call("Bash", {"command": "cat shop/cart.py"})
    own.save(sandbox, "session/subagents/agent-a1")
    if linked_by == "meta":
        sandbox.write(sandbox.claude, {"projects/any/session/subagents/agent-a1.meta.json": '{"toolUseId": "t1"}'})
    result = {"agentId": "a1"} if linked_by == "result" else None
    task = {"prompt": "Find the cart", "subagent_type": "Explore"}
    transcript = Transcript(shop).say("look around", "I will.").call("Agent", task, result=result, name="t1")
    (turn,), _ = mined(shop, transcript.save(sandbox))
    assert turn.answer == "I will."
    assert turn.steps == [
        Step("delegate", 0, "", id="t1", type="Explore", prompt="Find the cart"),
        Step("read", 1, "t1", path="shop/cart.py"),
    ]


def test_turns_that_are_left_out(sandbox, shop):
    transcript = Transcript(shop).say("You are a reviewer.").add("user", "wait").say("hello")
    transcript.say("<task-notification>done</task-notification>")
    transcript.records += transcript.records[3:5]
    transcript.records += Transcript(shop, at=1e9).say("long ago").records
    transcript.records += [[], {"uuid": 1, "type": "user", "message": {"content": [None, {"type": "tool_use"}]}}]
    path = transcript.save(sandbox)
    path.write_bytes(path.read_bytes() + b'\xff\n{"cut')
    turns, left_out = mined(shop, path)
    assert [(turn.turn, turn.prompt) for turn in turns] == [(2, "hello")]
    assert left_out == {"written by a program": 1, "unanswered": 1, "repeated": 1, "with no earlier commit": 1}


def test_the_tree_is_the_earlier_one_that_fits(sandbox, shop):
    sandbox.git(shop, "checkout", "-qb", "topic")
    sandbox.commit(shop, {"shop/pricing.py": PRICING + "# more\n"})
    fitting = sandbox.git(shop, "rev-parse", "HEAD").strip()
    commit_at(sandbox, shop, {"later.py": ""}, SOON + 60)
    (turn,), _ = mined(shop, Transcript(shop).raise_price(PRICING + "# more\n").save(sandbox), ["main", "topic"])
    assert (turn.commit, turn.exact) == (fitting, True)


def test_a_tree_that_holds_the_answer_is_not_used(sandbox, shop):
    sandbox.commit(shop, {"shop/pricing.py": PRICING.replace("8.9", "9.9")})
    turns, left_out = mined(shop, Transcript(shop).raise_price().save(sandbox))
    assert not turns and left_out.total() == 1


def test_scores(sandbox):
    root = sandbox.repository({"a.py": "one\n\ntwo\n", "b.py": "three\n", "c.py": "four\n"})
    commit = sandbox.git(root, "rev-parse", "HEAD").strip()
    commit_at(sandbox, root, {"later.py": ""}, SOON)
    replies = {PromptSubmitted: "a.py\n1\tone\n3\ttwo\nc.py\n1\tfour", SubagentStarted: "b.py\n1\tthree"}
    steps = [
        Step("search", 0, "", pattern="one", found={"a.py": [1]}),
        Step("read", 1, "", path="a.py"),
        Step("read", 2, "", path="b.py"),
        Step("edit", 3, "", path="a.py"),
        Step("delegate", 4, "", id="t1", type="Explore", prompt="look"),
        Step("read", 5, "t1", path="b.py"),
    ]
    work = Turn("1", "r", commit, "s", 0, "1", "do it", ["a.py"], ["a.py", "b.py"], {"a.py": [3]}, steps=steps)
    idle = Turn("2", "r", commit, "s", 1, "2", "thanks")
    events = []

    def respond(event):
        events.append(event)
        return Reply(replies.get(type(event), ""))

    with open_stage(root, lambda _: respond) as stage:
        score = sum((played.score for played in play(stage, [idle, work])), Score())
        assert sandbox.git(stage.root, "rev-list", "--all").split() == [commit]
    assert score.summary() == {
        "turns": 2,
        "rounds_spared": 66.7,
        "balance": 7000 - 28 + 6,
        "edit_site": 100,
        "named": 50,
        "used": 21.4,
        "chars": 28,
        "idle_chars": 28,
        "sub_rounds_spared": 100,
        "sub_used": 66.7,
    }
    assert [event.name for event in events] == [
        "UserPromptSubmit",
        *["PostToolUse", "PostToolBatch"] * 4,
        *["PreToolUse", "SubagentStart", "PostToolUse", "PostToolBatch", "Stop"],
        *["UserPromptSubmit", "Stop"],
    ]
    assert next(event for event in events if isinstance(event, ToolsFinished)).calls[0][1].output == "a.py:1:one"


def test_command_learns_nothing_and_changes_nothing(sandbox, shop):
    Transcript(shop).raise_price().say("thanks").save(sandbox)
    Transcript(sandbox.repository(SHOP, "project-two")).say("another project").save(sandbox, "other")
    # The commit that the turn began from is now known only to the reflog.
    commit_at(sandbox, shop, {"shop/pricing.py": PRICING.replace("8.9", "9.9")}, SOON + 60, "--amend")
    before = {path: path.is_file() and path.read_bytes() for path in sandbox.root.rglob("*")}
    report = json.loads(benchmark(sandbox, shop, "--json").stdout)
    assert (report["turns"], report["conversations"], report["edit_site"], report["named"]) == (2, 1, 100, 100)
    assert report["sub_used"] is None
    assert {path: path.is_file() and path.read_bytes() for path in sandbox.root.rglob("*")} == before
    table = benchmark(sandbox, shop, "--count", "1").stdout
    assert "Turns: 1;" in table and "rounds_spared" in table


def test_command_with_nothing_to_replay(sandbox, shop):
    assert "has no transcript of a conversation in" in benchmark(sandbox, shop, check=False).stderr
    Transcript(shop).add("user", "hello").save(sandbox)
    done = benchmark(sandbox, shop, check=False)
    assert done.returncode == 1 and "no turn to replay: 1 unanswered" in done.stderr


def test_recordings_are_mined_and_replayed(sandbox):
    root = sandbox.repository(SHOP, "clones/owner__shop")
    start = sandbox.git(root, "rev-parse", "HEAD").strip()
    commit_at(sandbox, root, {"later.py": ""}, SOON + 60, "-m", "Entire-Checkpoint: ab0123456789")
    transcript = Transcript(Path("/home/ann/shop"), gitBranch="gone").raise_price()
    transcript.say("my password: hunter22").say("see /home/ann/notes", "Seen.\nAsk ann@corp.invalid")
    sandbox.git(root, "switch", "-q", "--orphan", "entire/checkpoints/v1")
    about = '{"session_id": "s1"}'
    sandbox.commit(root, {"ab/0123456789/0/full.jsonl": transcript.text(), "ab/0123456789/0/metadata.json": about})
    pin = sandbox.git(root, "rev-parse", "HEAD").strip()
    sandbox.write(sandbox.home, {"r.toml": f'repositories."owner/shop" = {{ commit = "{pin}", licence = "MIT" }}'})

    def run(*options, check=True):
        return sandbox.run(sys.executable, SCRIPT, *options, "--clones=clones", "--recordings=r.toml", check=check)

    sandbox.write(sandbox.home, {"turns.jsonl": run("mine").stdout})
    first, last = read_turns(sandbox.home / "turns.jsonl")
    assert (first.commit, first.edited) == (start, ["shop/pricing.py"])
    assert (last.turn, last.prompt, last.answer) == (2, "see /home/user/notes", "Seen.")
    assert len(run("mine", "--cap=1").stdout.splitlines()) == 1
    rows = [json.loads(line) for line in run("replay", "turns.jsonl", "--keep=kept.jsonl").stdout.splitlines()]
    assert [(row["repo"], row["turns"], row["edit_site"]) for row in rows] == [("owner/shop", 2, 100), ("all", 2, 100)]
    assert "shipping_cost" in (sandbox.home / "kept.jsonl").read_text()
    assert "nothing of a/b" in run("replay", "turns.jsonl", "--only=a/b", check=False).stderr


def test_a_bad_line_of_turns_is_named(sandbox):
    sandbox.write(sandbox.home, {"turns.jsonl": "\n{}"})
    with pytest.raises(CtxrouteError, match="line 2"):
        read_turns(sandbox.home / "turns.jsonl")
