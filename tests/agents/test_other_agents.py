"""Gemini CLI and Codex CLI, with payloads recorded from their clients, through the hooks that `init` writes."""

import json
from pathlib import Path

import pytest

from ctxroute.agents import gemini as gemini_adapter
from ctxroute.control import daemon
from support.shop import SHOP

PAYLOADS = Path(__file__).parent / "payloads"
SETTINGS = {"codex": ".codex/hooks.json", "gemini": ".gemini/settings.json"}
PROMPT_EVENTS = {"codex": "UserPromptSubmit", "gemini": "BeforeAgent"}
TOOL_EVENTS = {"codex": "PreToolUse", "gemini": "BeforeTool"}
PROMPT, FUNCTION = "why does apply_discount round wrongly?", "def apply_discount"

each_agent = pytest.mark.parametrize("name", SETTINGS)


class Agent:
    def __init__(self, sandbox, name):
        self.sandbox, self.name = sandbox, name
        self.project = sandbox.repository(SHOP)
        sandbox.run("ctxroute", "init", "--agent", name, cwd=self.project)
        self.hooks = json.loads((sandbox.home / SETTINGS[name]).read_text())["hooks"]

    def fire(self, recording, **fields):
        recorded = (PAYLOADS / f"{self.name}.{recording}.json").read_text()
        payload = json.loads(recorded.replace("/home/dev", str(self.sandbox.home))) | fields
        command = self.hooks[payload["hook_event_name"]][-1]["hooks"][0]["command"]
        done = self.sandbox.run("sh", "-c", command, stdin=json.dumps(payload))
        assert done.stderr == ""
        return json.loads(done.stdout or "{}")

    def context(self):
        reply = self.fire(PROMPT_EVENTS[self.name], prompt=PROMPT)
        return reply.get("hookSpecificOutput", {}).get("additionalContext", "")

    def verdict(self, command, **more):
        reply = self.fire(TOOL_EVENTS[self.name], tool_input={"command": command, **more})
        return reply.get("decision") or reply.get("hookSpecificOutput", {}).get("permissionDecision")


@each_agent
def test_a_prompt_gets_its_code_with_and_without_the_daemon(sandbox, name):
    agent = Agent(sandbox, name)
    assert FUNCTION in agent.context()
    daemon.stop()
    assert "best first:\nshop/pricing.py:1" in agent.context()


@each_agent
def test_the_guard_refuses_what_it_would_ask_about(sandbox, name):
    agent = Agent(sandbox, name)
    assert agent.verdict("ls") is None
    assert agent.verdict("rm -rf .git") == "deny"
    sandbox.write(agent.project, {"shop/pricing.py": "unsaved = True\n"})
    daemon.stop()
    assert agent.verdict("git reset --hard") == "deny"


@each_agent
def test_what_belongs_to_claude_code_is_passed_over(sandbox, name):
    agent = Agent(sandbox, name)
    assert agent.fire(PROMPT_EVENTS[name], prompt="/handoff") == {}
    write = {"file_path": str(agent.project / "shop/pricing.py"), "content": ""}
    assert agent.fire(TOOL_EVENTS[name], tool_name="Write", tool_input=write) == {}
    assert not sandbox.claude.exists()


def test_codex_gets_code_once_until_it_compacts(sandbox):
    codex = Agent(sandbox, "codex")
    assert FUNCTION in codex.context()
    assert FUNCTION not in codex.context()
    codex.fire("SessionStart.compact")
    assert FUNCTION in codex.context()


def test_gemini_gets_code_every_time(sandbox):
    gemini = Agent(sandbox, "gemini")
    assert FUNCTION in gemini.context()
    assert FUNCTION in gemini.context()
    assert gemini.verdict("rm -rf ../.git", dir_path="shop") == "deny"
    assert gemini.hooks["BeforeAgent"][0]["hooks"][0]["timeout"] == 5000


def test_files_that_gemini_attaches_are_not_part_of_the_prompt():
    event = gemini_adapter.parse_event((PAYLOADS / "gemini.BeforeAgent.attached.json").read_bytes(), {})
    assert event.prompt == "look at @mail.py please"


@each_agent
def test_uninstall_restores_the_file(sandbox, name):
    before = json.dumps({"hooks": {PROMPT_EVENTS[name]: [{"hooks": [{"type": "command", "command": "true"}]}]}})
    sandbox.write(sandbox.home, {SETTINGS[name]: before})
    assert len(Agent(sandbox, name).hooks[PROMPT_EVENTS[name]]) == 2
    assert "already" in sandbox.run("ctxroute", "init", "--agent", name).stdout
    sandbox.run("ctxroute", "uninstall", "--agent", name)
    assert (sandbox.home / SETTINGS[name]).read_text() == before


def test_project_settings_are_refused(sandbox):
    done = sandbox.run("ctxroute", "init", "--agent", "gemini", "--project", check=False)
    assert done.returncode == 2
    assert "Leave out --project" in done.stderr
