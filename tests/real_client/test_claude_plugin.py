"""The repository as a Claude Code plugin."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

import ctxroute
from ctxroute.agents.claude.settings import local_settings, user_settings
from ctxroute.config import switches
from ctxroute.control import daemon
from ctxroute.install import claude as settings
from ctxroute.install.hooks import plugin_hooks
from support.claude_project import ANSWER_LINE, ANSWER_PATH, FILES, PROMPT
from support.sandbox import BIN

ROOT = Path(__file__).parents[2]
NO_PROGRAM = {"PATH": "/usr/bin:/bin"}


@pytest.fixture
def plugin(sandbox):
    for name in (".claude-plugin", "hooks", "commands"):
        shutil.copytree(ROOT / name, sandbox.root / "the plugin" / name)
    return sandbox.root / "the plugin"


@pytest.fixture
def project(sandbox):
    return sandbox.repository(FILES)


def launch(sandbox, plugin, folder, env=None, part="1/3"):
    """The launcher's reply to a prompt, with the daemon stopped."""
    daemon.stop()
    payload = json.dumps(sandbox.payload("UserPromptSubmit", folder, prompt=PROMPT))
    env = {"CLAUDE_PROJECT_DIR": str(folder), **(env or {})}
    done = sandbox.run(plugin / "hooks/run", "UserPromptSubmit", part, cwd=folder, stdin=payload, env=env)
    assert done.stderr == ""
    return done.stdout


def test_the_plugin_is_up_to_date():
    assert (ROOT / "hooks/hooks.json").read_text() == plugin_hooks() + "\n", "run scripts/plugin-hooks"
    assert json.loads((ROOT / ".claude-plugin/plugin.json").read_text())["version"] == ctxroute.__version__


def test_without_the_program_it_says_so_once(sandbox, plugin, project):
    assert launch(sandbox, plugin, project, NO_PROGRAM, "2/3") == ""
    assert list(json.loads(launch(sandbox, plugin, project, NO_PROGRAM))) == ["systemMessage"]
    assert launch(sandbox, plugin, project, NO_PROGRAM) == ""
    (sandbox.home / ".local/bin").mkdir()
    (sandbox.home / ".local/bin/ctxroute").symlink_to(BIN / "ctxroute")
    assert ANSWER_PATH in launch(sandbox, plugin, project, NO_PROGRAM)


def test_an_older_program_is_run_by_the_first_hook_alone(sandbox, plugin, project):
    launch(sandbox, plugin, project)
    kept = next(sandbox.home.rglob("launcher.sh"))
    kept.write_text(kept.read_text().replace("knows_parts=1\n", ""))
    assert launch(sandbox, plugin, project, part="2/3") == ""
    assert ANSWER_PATH in launch(sandbox, plugin, project)


def test_a_damaged_launcher_blocks_nothing(sandbox, plugin, project):
    launch(sandbox, plugin, project)
    kept = next(sandbox.home.rglob("launcher.sh"))
    kept.write_text(kept.read_text().partition("\n")[0] + "\nif (")
    launch(sandbox, plugin, project)
    assert ANSWER_PATH in launch(sandbox, plugin, project)


@pytest.mark.parametrize("in_project", [False, True])
def test_it_gives_way_to_a_live_hook_only(sandbox, plugin, project, in_project):
    path = local_settings(project) if in_project else user_settings()
    settings.install(path)
    assert launch(sandbox, plugin, project / "shop") == ""
    path.write_text(json.dumps(json.loads(path.read_text())))
    assert launch(sandbox, plugin, project) == ""
    path.write_text(path.read_text().replace(str(BIN), "/gone"))
    assert ANSWER_PATH in launch(sandbox, plugin, project)


@pytest.mark.parametrize("manifest", ["plugin.json", "marketplace.json"])
def test_the_client_finds_it_valid(claude, sandbox, manifest):
    claude.run(sandbox.home, "plugin", "validate", "--strict", ROOT / ".claude-plugin" / manifest)


@pytest.mark.parametrize("setup", ["index", "init"])
def test_a_prompt_is_routed_once(sandbox, claude, plugin, project, setup):
    sandbox.run("ctxroute", setup, cwd=project)
    assert claude.ask(project, PROMPT, "--plugin-dir", plugin).text.count(ANSWER_LINE) == 1
    assert daemon.call("/status")["latency_ms"]["prompts"] == 1


def test_installed_from_its_marketplace(sandbox, claude, plugin, project):
    claude.run(project, "plugin", "marketplace", "add", plugin)
    claude.run(project, "plugin", "install", "ctxroute@ctxroute")
    assert "reached the daemon" in sandbox.run("ctxroute", "doctor", cwd=project).stdout
    # The client does not wait for a server, so the daemon gets to load its own first.
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello})
    assert "serverInfo" in sandbox.run(plugin / "hooks/mcp", cwd=project, stdin=request + "\n").stdout
    started = claude.run(project, "-p", PROMPT, "--output-format", "stream-json", "--verbose")
    assert re.search(r'"plugin:ctxroute:ctxroute","status":"(connected|pending)"', started)


def test_commands_need_no_model_and_no_shell(sandbox, claude, plugin, project):
    def command(text):
        run = claude.ask(project, f"/ctxroute:{text}", "--plugin-dir", plugin)
        assert not run.of_kind("main")
        return run.result["result"]

    sandbox.run("ctxroute", "index", cwd=project)
    assert ANSWER_PATH in command(f"explain {PROMPT} $(touch a) \"; touch b; ' !`touch c`")
    assert not {"a", "b", "c"} & set(os.listdir(project))
    assert "Routing   on" in command("status")
    claude.ask(project, PROMPT, "--plugin-dir", plugin)
    assert "andoff" in command("handoff the fee")
    command("off --project")
    assert switches.why_off(project)
    assert "ctxroute is on" in command("on --project")
