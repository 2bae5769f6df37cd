import asyncio
import json

from mcp import Client, StdioServerParameters

from support.sandbox import BIN
from support.shop import SHOP
from support.talk import Talk

TOKEN = "ghp_" + "a1B2" * 9
PRIVATE = {
    "vault/a.py": "def vault_code():\n    shipping_cost(1, 2)\n",
    "shop/gh.py": f'def gh(key="{TOKEN}"):\n    shipping_cost(1, 2)\n',
}


def test_tools_through_the_sdks_client(sandbox):
    sandbox.write(sandbox.claude, {"settings.json": '{"permissions": {"deny": ["Read(vault/**)"]}}'})
    talk = Talk(sandbox, sandbox.indexed(SHOP | PRIVATE))
    talk.say("make coupons stack")
    talk.shell("echo 'ZeroDivisionError: coupon percent' && false")
    calls = [
        ("search", {"query": "shipping_cost vault_code gh"}, "def gh"),
        ("outline", {"path": "shop/gh.py"}, "def gh"),
        ("outline", {}, "class Cart"),
        ("outline", {"path": "vault/a.py"}, "not in the index"),
        ("references", {"symbol": "shipping_cost"}, "shop/gh.py:2 (call)"),
        ("recall", {"query": "nothing like it"}, "No note matches"),
        ("handoff", {}, "make coupons stack"),
        ("check", {"command": "rm -rf /"}, "deny: "),
        ("check", {"path": "shop/cart.py"}, "no objection"),
    ]

    async def use():
        server = StdioServerParameters(command=str(BIN / "ctxroute"), args=["mcp"], env=sandbox.env, cwd=talk.root)
        async with Client(server) as client:
            assert {tool.name for tool in (await client.list_tools()).tools} == {name for name, _, _ in calls}
            return [(await client.call_tool(name, given)).content[0].text for name, given, _ in calls]

    texts = asyncio.run(use())
    assert [(call, text) for call, text in zip(calls, texts, strict=True) if call[2] not in text] == []
    assert TOKEN not in "".join(texts) and "def vault_code" not in "".join(texts)


def test_bridge_answers_errors_when_the_daemon_is_stopped(sandbox):
    sandbox.run("ctxrouted", "stop")
    lines = 'not json\n{"jsonrpc": "2.0", "method": "note"}\n{"jsonrpc": "2.0", "id": 7, "method": "tools/list"}\n'
    replies = {
        reply["id"]: reply for reply in map(json.loads, sandbox.run("ctxroute", "mcp", stdin=lines).stdout.splitlines())
    }
    assert replies.keys() == {None, 7} and "ctxrouted start" in replies[7]["error"]["message"]
