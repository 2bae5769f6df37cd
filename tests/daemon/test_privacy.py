"""What must never be sent, through the installed hook, with the daemon and without."""

import json

import psutil
import pytest

from ctxroute.control import daemon
from support.sandbox import eventually
from support.shop import SHOP

TOKEN = "ghp_" + "a1B2" * 9
SECRET_CODE = "def launch_codes():\n    return 'hidden-value'\n"


@pytest.mark.parametrize("warm", [True, False], ids=["warm", "cold"])
def test_private_files_are_not_sent_even_when_named(sandbox, warm):
    private = [".env", "deploy/id_rsa", "ignored.py", "excluded.py", "vault/user_denied.py", "project_denied.py"]
    sandbox.write(sandbox.claude, {"settings.json": json.dumps({"permissions": {"deny": ["Read(./vault/**)"]}})})
    rules = {
        ".gitignore": "ignored.py",
        ".ctxrouteignore": "excluded.py",
        ".claude/settings.json": json.dumps({"permissions": {"deny": ["Read(project_denied.py)"]}}),
    }
    root = sandbox.repository(SHOP | dict.fromkeys([*private, "swapped/a.py"], SECRET_CODE) | rules)
    outside = sandbox.home / "outside"
    (root / "swapped").rename(outside)
    (root / "swapped").symlink_to(outside)
    (root / "link.py").symlink_to(outside / "a.py")
    sandbox.write(root, {"public.py": "def launch_codes():\n    return 'public-value'\n"})
    sandbox.run(*(["ctxroute", "index"] if warm else ["ctxrouted", "stop"]), cwd=root)
    for path in [*private, "swapped/a.py", "link.py"]:
        context = sandbox.prompt(root, f"show launch_codes in {path}")
        assert "public.py" in context
        assert "hidden-value" not in context and f"\n{path}" not in context and f" {path}" not in context
    results = json.loads(sandbox.run("ctxroute", "search", "--json", "launch_codes", cwd=root).stdout)["results"]
    assert "public.py" in {result["path"] for result in results}
    assert not {result["path"] for result in results} & {*private, "swapped/a.py", "link.py"}


def test_secrets_are_absent_from_replies_and_from_all_that_is_stored(sandbox):
    source = f'def connect_github():\n    return Client("{TOKEN}", "postgres://app:s3cretpw@db/shop")\n'
    root = sandbox.indexed(SHOP | {"shop/github.py": source, "docs/keys.md": f"# Key {TOKEN}\n"})
    context = sandbox.prompt(root, f"connect_github rejects {TOKEN}")
    assert "def connect_github" in context
    assert TOKEN not in context and "s3cretpw" not in context
    sandbox.run("ctxrouted", "stop")
    stored = [path for name in (".cache", ".local") for path in (sandbox.home / name).rglob("*") if path.is_file()]
    assert stored
    assert [path for path in stored if TOKEN.encode() in path.read_bytes() or b"s3cretpw" in path.read_bytes()] == []


@pytest.mark.parametrize("rules", [".gitignore", "shop/.gitignore", ".git/info/exclude", "../.config/git/ignore"])
def test_new_ignore_rule_holds_from_the_next_prompt(sandbox, rules):
    root = sandbox.write(sandbox.indexed(SHOP), {"shop/codes.py": SECRET_CODE})
    eventually(lambda: "hidden-value" in sandbox.prompt(root, "show launch_codes"))
    sandbox.write(root, {rules: "codes.py\n"})
    context = sandbox.prompt(root, "show launch_codes")  # which may hold the rule's own file
    assert "shop/codes.py" not in context and "hidden-value" not in context


def test_daemon_keeps_no_key_from_the_shell_that_started_it(sandbox):
    sandbox.prompt(sandbox.repository(SHOP), "hello", env={"ANTHROPIC_API_KEY": "dummy", "HF_TOKEN": "dummy"})
    eventually(daemon.is_answering)
    environment = psutil.Process(daemon.call("/health")["pid"]).environ()
    assert environment["HOME"] == str(sandbox.home)
    assert "dummy" not in environment.values()


@pytest.mark.parametrize("warm", [True, False], ids=["warm", "cold"])
def test_rules_hold_in_and_from_nested_repositories(sandbox, warm):
    root = sandbox.repository({"public.py": SECRET_CODE.replace("hidden", "public"), ".ctxrouteignore": "one/outer.py"})
    rules = {".ctxrouteignore": "own.py", ".claude/settings.json": '{"permissions": {"deny": ["Read(./denied.py)"]}}'}
    one = sandbox.repository(dict.fromkeys(["outer.py", "own.py", "denied.py"], SECRET_CODE) | rules, "project/one")
    sandbox.write(one, {"late.py": SECRET_CODE})
    two = sandbox.repository({"off.py": SECRET_CODE}, "project/two")
    sandbox.run(*(["ctxroute", "index"] if warm else ["ctxrouted", "stop"]), cwd=root)
    sandbox.write(one, {".git/info/exclude": "late.py"})
    sandbox.run("ctxroute", "off", "--project", cwd=two)
    for cwd in (root, one):
        context = sandbox.prompt(cwd, "show launch_codes", env={"CLAUDE_PROJECT_DIR": str(root)})
        assert "public.py" in context and "one/" not in context and "two/" not in context
