"""What would be lost for good. The commands that are judged are only ever strings."""

import time

import pytest

from ctxroute.agents.events import Action, ToolCall
from ctxroute.guard import judge
from support.workplace import make_workplace

ASKED = {
    "discard-changes": """git checkout -- .; git restore .; git checkout -f; git switch --discard-changes merged-fix
        git checkout HEAD src; git -C ../blog restore post.md; git rm -f README.md; git restore '*.py'""",
    "hard-reset": """git reset --hard; git add src/app.py && git commit -m a && git reset --hard
        git add -A docs && git commit -m a && git reset --hard; git commit -am a || git reset --hard
        cd docs && git add . && git commit -m a && git reset --hard; git commit -am a;git reset --hard""",
    "git-clean": "git clean -fd; git clean -fX; git commit -am a && git clean -f src",
    "drop-stash": "git stash clear; git stash drop; git stash && git stash drop",
    "delete-branch": "git branch -D feature/export",
    "delete-work": """rm -rf *; rm -rf "$PWD"; cd .. && rm -rf shop; find . -delete; rm src/new_feature.py
        rm -r ../blog; git worktree remove --force ../shop-wt; find . -name '*.md' | xargs rm; rm -rf data
        cp .env.example .env; echo A=1 > .env; git show HEAD:src/app.py > src/app.py; mv src/util.py src/app.py
        rm -rf ~/code; git ls-files -o | xargs rm; cp ../blog/app.py src/app.py; echo A | tee .env""",
    "delete-git": "rm -rf .git",
    "personal-files": r"""rm -rf ~/Documents; rm -rf ~/.claude; rm -rf ~/Movies; rm ~/Desktop/*.txt
        find / -mtime +30 -exec rm -f {} \;""",
    "unset-variable": 'rm -rf "$DIR"/*; rm -rf ./$NAME; cd $WORK && rm -rf *',
    "destroy-database": """npx prisma migrate reset --force; bin/rails db:drop; uv run python manage.py flush
        docker compose exec db psql -c "DROP TABLE users"; echo 'delete from users' | mysql shop; npm run db:reset
        pg_restore --clean -d shop /tmp/dump; NODE_ENV=test npm test && rails db:drop db:test:prepare
        ssh db 'redis-cli FLUSHALL'""",
    "destroy-volume": "docker compose down -v; docker volume prune -f",
    "destroy-infrastructure": "terraform destroy -auto-approve; kubectl delete ns shop; aws s3 rm s3://a --recursive",
}
PASSED = """git commit -am wip && git reset --hard origin/main; git stash -u && git clean -fd; git checkout -- docs
    git add -A && git commit -m a && rm -rf src; git restore --staged .; git checkout merged-fix; git checkout -b a
    git branch -D merged-fix; git stash pop && git stash drop; git worktree remove ../shop-wt; rm -rf docs tests/*
    rm -rf node_modules dist build; find . -name '*.pyc' -delete; find ~ -name .DS_Store -delete; echo A=1 >> .env
    rm -rf ~/.cache/pip; rm -rf ~/nothing; DIR=dist && rm -rf "$DIR"/*; rm -rf "${DIR:?}"/*; rm -rf "$DIR"
    source vars.sh && rm -rf "$DIR"/*; cp /tmp/app.py src/app.py; RAILS_ENV=test rails db:drop; dropdb shop_test
    psql -c "DELETE FROM users WHERE id = 1"; docker compose down; terraform plan -destroy; kubectl delete pod a
    [ -f .env ] || cp .env.example .env; mv notes/ideas.md docs && rm -r notes; find . -path './docs/*.md' -delete
    git merge feature/export && git branch -D feature/export; git add -u && git commit -m a && git reset --hard
    sed s/a/b/ src/app.py > src/app.tmp && mv src/app.tmp src/app.py
    git commit -m 'terraform destroy'; git clone https://example.invalid/a vendor/lib && rm -rf vendor/lib/.git"""


def commands(text):
    return [command.strip() for line in text.split("\n") for command in line.split("; ")]


def verdict(root, command):
    reply = judge(ToolCall("1", "Bash", Action.SHELL, text=command), root, root)
    return reply and reply.about.split()[0]


def test_what_is_asked_and_what_passes(sandbox):
    root = make_workplace(sandbox)
    expected = {command: rule for rule, text in ASKED.items() for command in commands(text)}
    expected |= dict.fromkeys(commands(PASSED))
    assert {command: verdict(root, command) for command in expected} == expected


def test_what_git_could_restore_passes(sandbox):
    origin = sandbox.repository({"a.py": "1\n"}, "origin")
    root = sandbox.repository({"src/a.py": "1\n", ".gitignore": "vendor\n"})
    sandbox.git(root, "clone", "-q", origin, "vendor/lib")
    quiet = "git checkout -- .; git restore .; git checkout -f; git stash clear; rm -rf *; rm -rf vendor/lib/.git"
    assert [command for command in commands(quiet) if verdict(root, command)] == []
    sandbox.commit(root / "vendor/lib", {"a.py": "2\n"})
    assert [verdict(root, "rm -rf vendor/lib/.git"), verdict(root, "rm -rf *")] == ["delete-git"] * 2


def test_a_project_without_git_has_nothing_to_restore_from(sandbox):
    root = sandbox.write(sandbox.home / "plain", {"src/a.py": "1\n", "build/a.js": "1\n"})
    assert [verdict(root, "rm -rf src"), verdict(root, "rm -rf build")] == ["delete-work", None]


class Agent:
    def __init__(self, harness, root):
        self.talk = harness.talk(root)
        self.talk.say("tidy up")

    def is_asked(self, command, tool="Bash"):
        self.talk.tool("PreToolUse.Bash", {"command": command}, tool_name=tool)
        return self.talk.reply.get("hookSpecificOutput", {}).get("permissionDecision") == "ask"

    def run(self, command, talk=None):
        """Only harmless commands come here."""
        talk = talk or self.talk
        time.sleep(0.05)
        talk.tool("PreToolUse.Bash", {"command": command}, tool_use_id="1")
        talk.sandbox.run("sh", "-c", command, cwd=talk.root)
        talk.tool("PostToolUse.Bash", {"command": command}, tool_use_id="1")
        time.sleep(0.05)


@pytest.fixture
def root(sandbox):
    return sandbox.repository({"a.py": "1\n", "b.py": "1\n"})


def test_the_conversations_own_work_may_go(harness, root):
    agent = Agent(harness, root)
    agent.run("echo 2 >> a.py; echo 1 > new.py; mkdir ~/trial; echo 1 > ~/trial/a.txt")
    agent.run("echo 1 > other.py", agent.talk.subagent("helper"))
    agent.talk.say("no, undo that")
    undoing = "git checkout -- .; git reset --hard; git clean -fd; rm new.py other.py; rm -rf ~/trial"
    assert [command for command in commands(undoing) if agent.is_asked(command)] == []
    assert Agent(harness, root).is_asked("git checkout -- .")


@pytest.mark.parametrize("when", ["before", "between prompts", "between calls"])
def test_the_users_work_is_asked_about_though_the_agent_has_added_to_it(harness, sandbox, root, when):
    def user_edits(moment):
        if moment == when:
            sandbox.write(root, {"a.py": "mine\n"})
            harness.index(root).rescan()
            harness.index(root)

    user_edits("before")
    agent = Agent(harness, root)
    agent.run("echo 2 >> b.py")
    user_edits("between prompts")
    agent.talk.say("go on")
    agent.run("echo 3 >> b.py")
    user_edits("between calls")
    agent.run("echo 2 >> a.py")
    assert [agent.is_asked("git restore a.py"), agent.is_asked("git restore b.py")] == [True, False]
    agent.run("git -c user.name=t -c user.email=t@example.invalid commit -qam Save")
    agent.run("echo 3 >> a.py")
    assert not agent.is_asked("git restore a.py")


def test_the_monitor_tool_is_guarded(harness, sandbox, root):
    assert Agent(harness, sandbox.write(root, {"a.py": "2\n"})).is_asked("git reset --hard", "Monitor")


def test_no_hidden_files_name_is_given(sandbox, root):
    sandbox.write(root, {"vault/merger.md": "1\n"})
    assert "merger" not in judge(ToolCall("1", "Bash", Action.SHELL, text="rm -rf *"), root, root).ask


AS_SOMEONE = "git -c user.name=t -c user.email=t@example.invalid"


@pytest.mark.parametrize(
    ("done", "judged"),
    [
        (f"{AS_SOMEONE} stash", "git stash drop"),
        (f"git switch -qc wip && {AS_SOMEONE} commit -qam Save && git switch -q main", "git branch -D wip"),
        ("echo 2 >> ~/Documents/thesis.md", "rm ~/Documents/thesis.md"),
    ],
)
def test_the_users_work_stays_theirs_wherever_the_agent_puts_it(harness, sandbox, root, done, judged):
    sandbox.write(sandbox.home, {"Documents/thesis.md": "1\n", "project/a.py": "mine\n"})
    agent = Agent(harness, root)
    agent.run(done)
    assert agent.is_asked(judged)


def test_so_does_a_stash_that_the_agent_applies(harness, sandbox, root):
    sandbox.git(sandbox.write(root, {"a.py": "mine\n"}), "stash", "-q")
    agent = Agent(harness, root)
    agent.run("git stash pop")
    assert agent.is_asked("git checkout -- .")


def test_a_part_of_the_source_may_be_named_like_clutter(sandbox, root):
    sandbox.write(root, {"src/cache/redis.py": "1\n"})
    assert [verdict(root, "git clean -fd src"), verdict(root, "rm -rf src")] == ["git-clean", "delete-work"]


def test_many_clean_files_are_judged_in_time(sandbox):
    files = {f"f{number}.py": "1\n" for number in range(300)}
    assert verdict(sandbox.repository(files), f"rm {' '.join(files)}") is None


def test_a_database_that_the_user_has_given_up_is_not_asked_about_again(harness, sandbox, root):
    sandbox.commit(root, {".gitignore": "*.db\n", "dev.db": "1", "other.db": "1"})
    agent = Agent(harness, root)
    assert agent.is_asked("rm dev.db") and agent.is_asked("rm dev.db")
    for event in ("PreToolUse.Bash", "PostToolUse.Bash"):
        agent.talk.tool(event, {"command": "rm dev.db"}, tool_use_id="1")
    assert [agent.is_asked("rm dev.db"), agent.is_asked("rm other.db")] == [False, True]
