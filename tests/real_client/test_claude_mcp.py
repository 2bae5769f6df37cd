import json

from support.claude_api import call
from support.sandbox import BIN
from support.shop import SHOP


def test_search_tool(claude, sandbox):
    root = sandbox.indexed(SHOP)
    servers = json.dumps({"mcpServers": {"ctxroute": {"command": str(BIN / "ctxroute"), "args": ["mcp"]}}})
    search = call("mcp__ctxroute__search", query="express shipping")
    run = claude.ask(
        root, "hello", "--mcp-config", servers, "--strict-mcp-config", turns=[search], tools="mcp__ctxroute__search"
    )
    assert "def shipping_cost" in run.text
