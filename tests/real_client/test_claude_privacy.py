"""Rules that only the running client knows of."""

import json

import pytest

from support.claude_api import call
from support.sandbox import BIN
from support.shop import SHOP

RULE = "Read(shop/pricing.py)"


@pytest.mark.parametrize(
    "options", [(), ("--disallowedTools", RULE), ("--settings", json.dumps({"permissions": {"ask": [RULE]}}))]
)
def test_rules_on_its_command_line_hold_for_hooks_and_tools(claude, sandbox, options):
    root = sandbox.indexed(SHOP)
    sandbox.run("ctxroute", "init", cwd=root)
    servers = json.dumps({"mcpServers": {"ctxroute": {"command": str(BIN / "ctxroute"), "args": ["mcp"]}}})
    search = call("mcp__ctxroute__search", query="apply_discount")
    prompt = "explain shipping_cost and decode_token"
    run = claude.ask(root, prompt, *options, "--mcp-config", servers, turns=[search], tools="mcp__ctxroute__search")
    assert "def decode_token" in run.text
    assert ["def shipping_cost" in run.text, "def apply_discount" in run.text] == [not options] * 2
