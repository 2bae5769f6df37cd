"""Replies of several parts, as the real Claude Code delivers them."""

from pathlib import Path

import pytest

from ctxroute.agents.claude.hooks import MAX_CONTEXT_UNITS
from ctxroute.agents.claude.settings import user_settings
from ctxroute.install import claude as settings
from support.claude_api import call
from support.claude_project import FILES, PROMPT
from support.scripted_daemon import scripted_daemon
from support.shop import LEDGER, LEDGER_PROMPT, SHOP

ROOT = Path(__file__).parents[2]


def assert_whole(text, name, dispatch, total):
    for number in range(1, total + 1):
        assert text.count(f"{name} {dispatch}: {number} of {total}".ljust(MAX_CONTEXT_UNITS, "~")) == 1


@pytest.mark.parametrize("route", ["init", "plugin"])
def test_every_part_arrives_whole_and_once(sandbox, claude, route):
    project = sandbox.repository(FILES)
    options = ["--plugin-dir", ROOT] if route == "plugin" else []
    if route == "init":
        settings.install(user_settings())
    search = call("Bash", command="grep -rn surcharge shop")
    delegate = call("Agent", description="Look", prompt="ERRAND: look", run_in_background=False)
    with scripted_daemon(sandbox, MAX_CONTEXT_UNITS):
        run = claude.ask(project, PROMPT, *options, turns=[search, delegate], subagents={"ERRAND": ["Seen."]})
    assert_whole(run.text, "UserPromptSubmit", 1, 3)
    assert_whole(run.text, "PostToolBatch", 2, 2)
    assert_whole(run.of_kind("subagent")[-1].text, "SubagentStart", 3, 3)


def test_a_large_file_and_a_shell_searchs_hit_arrive_whole(sandbox, claude):
    project = sandbox.repository(SHOP | {"shop/ledger.py": LEDGER})
    sandbox.run("ctxroute", "init", cwd=project)
    sandbox.run("ctxroute", "index", cwd=project)
    run = claude.ask(project, LEDGER_PROMPT)
    rows = [f"\n{number}\t{line}" for number, line in enumerate(LEDGER.splitlines(), 1) if line]
    assert len(LEDGER) > MAX_CONTEXT_UNITS
    assert [row for row in rows if row not in run.text] == []

    run = claude.ask(
        project, "something is off, please fix it", turns=[call("Bash", command="grep -rl renderInvoice web")]
    )
    assert "Invoice ${order.id}" not in run.of_kind("main")[0].text
    assert "web/invoice.ts (whole file, 3 lines)\n1\texport function" in run.text
    assert "Invoice ${order.id}" in run.text
