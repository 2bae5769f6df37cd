import json

from support.sandbox import eventually
from support.shop import PRICING, SHOP
from support.talk import Talk

DOCS = {
    "docs/api.md": "# API\n\nCall `shipping_cost()` or `other_lib.fetch_rates`.\n"
    "See [it](../web/invoice.ts) and web/invoice.ts.\n",
    "CHANGELOG.md": "Added `shipping_cost`.\n",
}
COMMIT = "git add -A && git -c user.name=t -c user.email=t@example.invalid commit -qm 'Rename things'"


def test_commit_session_start_and_command(sandbox):
    root = sandbox.indexed(SHOP | DOCS)
    talk = Talk(sandbox, root)
    sandbox.write(root, {"shop/pricing.py": PRICING.replace("shipping_cost", "postage")})
    sandbox.git(root, "mv", "web/invoice.ts", "web/bill.ts")
    sandbox.run("ctxroute", "index", cwd=root)
    context = talk.shell(COMMIT)
    assert "docs/api.md:3 shipping_cost\ndocs/api.md:4 web/invoice.ts\n" in context and "CHANGELOG" not in context
    assert talk.shell("git log --grep commit") == ""

    stale = json.loads(sandbox.run("ctxroute", "docs", "stale", "--json", cwd=root).stdout)["references"]
    assert [(each["line"], each["name"]) for each in stale] == [(3, "shipping_cost()"), (4, "../web/invoice.ts")]

    def notice(event):
        talk.event(event, prompt="ok")
        return "ctxroute docs stale" in talk.reply.get("systemMessage", "")

    assert notice("SessionStart.startup") or eventually(lambda: notice("UserPromptSubmit"))
    sandbox.run("ctxrouted", "restart")
    sandbox.run("ctxroute", "index", cwd=root)
    assert not any(map(notice, ["SessionStart.startup", *["UserPromptSubmit"] * 10]))
