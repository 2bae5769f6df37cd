import json
import time

from support.claude_api import call
from support.sandbox import BIN
from support.shop import SHOP


def test_search_tool(claude, sandbox):
    root = sandbox.indexed(SHOP)
    servers = json.dumps({"mcpServers": {"ctxroute": {"command": str(BIN / "ctxroute"), "args": ["mcp"]}}})
    search = call("mcp__ctxroute__search", query="express shipping")
    began = time.monotonic()
    run = claude.ask(
        root, "hello", "--mcp-config", servers, "--strict-mcp-config", turns=[search], tools="mcp__ctxroute__search"
    )
    assert "def shipping_cost" in run.text
    assert time.monotonic() - began < 22  # waiting for a subscription's stream takes it 25 s
