import json

from ctxrouted.reports.report import report
from support.shop import SHOP
from support.talk import Talk


def test_report_and_history(sandbox):
    talk = Talk(sandbox, sandbox.indexed(SHOP))
    context = talk.say("fix shipping_cost")
    talk.shell("grep -rn express shop")
    talk.edit("shop/pricing.py", "* 2", "* 3")
    talk.shell("grep -rn quantity shop")
    talk.edit("docs/deploying.md", "Build", "Make")
    talk.say("explain renderInvoice")

    def ctxroute(*arguments):
        return sandbox.run("ctxroute", *arguments, cwd=talk.root).stdout

    figures = json.loads(ctxroute("report", "--json"))
    assert (figures["prompts"], figures["edited_and_sent_percent"], figures["searches_before_first_edit"]) == (2, 50, 1)
    assert "shop/pricing.py" in figures["best_files"] and "web/invoice.ts" in figures["worst_files"]
    assert "2, of which 50% had been sent" in ctxroute("report")
    first, second = json.loads(ctxroute("history", "--json"))["turns"]
    assert first["text"] == context and second["changes"]["shop/pricing.py"] == ["hot", "cold"]
    assert "shipping_cost" not in ctxroute("history", "--file", "web/invoice.ts")
    assert "HOT" in ctxroute("history", "--last", "1")


def test_holdout_compares_with_an_interval(sandbox, harness):
    sandbox.write(sandbox.home, {".config/ctxroute/config.toml": "holdout_percent = 50"})
    root, routed = sandbox.repository(SHOP), 0
    for number in range(30):
        talk = harness.talk(root, session_id=f"conversation-{number}")
        got_code = bool(talk.say("fix shipping_cost"))
        routed += got_code
        for _ in range(number % 2 + (1 if got_code else 4)):
            talk.read("shop/cart.py")
    compared = report(harness.engine, harness.project(root).place, root, 0)["holdout"]["tool_calls_per_prompt"]
    assert (compared["with"]["conversations"], compared["without"]["conversations"]) == (routed, 30 - routed)
    low, high = compared["difference_interval"]
    assert -4 < low < -2.5 and low < high < -2
