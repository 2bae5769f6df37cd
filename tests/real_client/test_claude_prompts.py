"""What reaches the model when the real Claude Code runs the installed hooks."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import ctxroute
from support.claude_project import ANSWER_LINE, ANSWER_PATH, FILES, PROMPT


@pytest.fixture
def project(sandbox):
    return sandbox.repository(FILES)


def injected(run):
    return run.text.partition("<ctxroute-context>")[2].partition("</ctxroute-context>")[0]


@pytest.mark.parametrize("options", [[], ["--project"]], ids=["user", "project"])
def test_the_right_function_arrives_with_the_prompt(sandbox, claude, project, options):
    sandbox.run("ctxroute", "init", *options, cwd=project)
    context = injected(claude.ask(project, PROMPT))
    assert f"3\t    {ANSWER_LINE}" in context
    assert "already registered" not in context
    assert sandbox.git(project, "status", "--porcelain") == ""


def test_the_right_path_arrives_with_the_daemon_stopped(sandbox, claude, project):
    sandbox.run("ctxroute", "init", cwd=project)
    sandbox.run("ctxrouted", "stop")
    context = injected(claude.ask(project, PROMPT))
    assert ANSWER_PATH in context
    assert ANSWER_LINE not in context


@pytest.mark.parametrize("daemon", ["start", "stop"])
def test_a_file_under_a_deny_rule_does_not_arrive(sandbox, claude, project, daemon):
    sandbox.commit(project, {"vault/rates.py": "def calculate_shipping_fee(parcel):\n    return NEGOTIATED_RATE\n"})
    sandbox.write(sandbox.claude, {"settings.json": json.dumps({"permissions": {"deny": ["Read(vault/**)"]}})})
    sandbox.run("ctxroute", "init", cwd=project)
    sandbox.run("ctxrouted", daemon)
    run = claude.ask(project, PROMPT)
    assert ANSWER_PATH in injected(run)
    assert "vault" not in injected(run)
    assert "NEGOTIATED_RATE" not in run.text


def test_the_prompt_still_arrives_once_the_package_has_moved(sandbox, claude, project):
    copy = sandbox.root / "site"
    shutil.copytree(Path(ctxroute.__file__).parent, copy / "ctxroute")
    sandbox.run("ctxrouted", "start")
    sandbox.run(sys.executable, "-m", "ctxroute", "init", cwd=project, env={"PYTHONPATH": str(copy)})
    assert ANSWER_PATH in injected(claude.ask(project, PROMPT))

    copy.rename(sandbox.root / "moved")
    run = claude.ask(project, PROMPT)
    assert PROMPT in run.text
    assert "ctxroute-context" not in run.text


def test_nothing_arrives_after_uninstall(sandbox, claude, project):
    sandbox.run("ctxroute", "init", cwd=project)
    sandbox.run("ctxroute", "uninstall", cwd=project)
    assert "ctxroute-context" not in claude.ask(project, PROMPT).text
