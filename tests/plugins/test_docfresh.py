import json

from ctxrouted.handlers.guardrails.docfresh.dead import dead_references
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


def test_update_the_docs_brings_the_places_that_were_named(sandbox, harness):
    padding = "".join(f"## Part {number}\n\nOther matters.\n\n" for number in range(300))
    docs = {f"docs/{name}.md": f"{padding}## Postage\n\nSee `shipping_cost` for {name}.\n" for name in "abc"}
    root = sandbox.repository(SHOP | docs | {"docs/index.md": "# The docs\n"})
    talk = harness.talk(root, parts=True)
    talk.edit("shop/pricing.py", "shipping_cost", "postage")
    harness.index(root).rescan()
    assert "docs/c.md:1203" in talk.shell(COMMIT)
    context = talk.say("update the docs")
    assert all(f"See `shipping_cost` for {name}." in context for name in "abc")


def test_what_tells_of_the_past_is_not_stale(sandbox, harness):
    docs = {
        "docs/start.md": "Name your file anything but\n`shop.py`.\n",
        "docs/api.md": "# Moving to 2.0\n\n`shipping_cost` was renamed.\n\n# Prices\n\nCall `shipping_cost`.\n",
        "docs/plans/postage.md": "Change `shipping_cost`.\n",
        "docs/billing/plans.md": "`shipping_cost` -> int, to delete an account.\n",
    }
    root = sandbox.repository(SHOP | docs | {"shop.py": ""})
    (root / "shop.py").unlink()
    sandbox.commit(root, {"shop/pricing.py": PRICING.replace("shipping_cost", "postage")})
    assert list(map(str, dead_references(harness.loaded(root).view()))) == [
        "docs/api.md:7 shipping_cost",
        "docs/billing/plans.md:1 shipping_cost",
    ]
