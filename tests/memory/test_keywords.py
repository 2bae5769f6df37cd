import json

import pytest

from ctxroute.config.keywords import FILE, load_keywords
from support.shop import SHOP

CLEAN = {
    "keywords": {"web/invoice.ts": ["billing run"]},
    "pinned": ["docs/deploying.md"],
    "co_activation": {"shop/pricing.py": ["shop/auth/tokens.py"]},
}


def test_keywords_pins_and_companions(sandbox, harness):
    talk = harness.talk(sandbox.repository(SHOP | {FILE: json.dumps(CLEAN)}))
    assert "Redeploy the previous image" in talk.say("hello")
    assert talk.say("hello") == ""
    assert "renderInvoice" in talk.say("the billing runs are slow")
    assert "shop/auth/tokens.py" in talk.say("express shipping costs too much")
    assert "Redeploy the previous image" in talk.event("SessionStart.clear") + talk.say("hello")


def test_pins_obey_privacy_and_the_budget(sandbox, harness):
    files = {".env": "KEY=hidden", "vault/a.md": "hidden", "big.md": "".join(f"line {n}\n" for n in range(5000))}
    sandbox.write(sandbox.claude, {"settings.json": '{"permissions": {"deny": ["Read(vault/**)"]}}'})
    root = sandbox.repository(SHOP | files | {FILE: json.dumps({"pinned": [*files, "../outside.md"]})})
    talk = harness.talk(sandbox.write(root, {"../outside.md": "hidden"}))
    context = talk.say("fix shipping_cost")
    assert "def shipping_cost" in context and "line 0" in context and "hidden" not in context and len(context) <= 8000
    assert "'../outside.md' in pinned is not a file of this project" in talk.reply["systemMessage"]
    assert "big.md" not in talk.say("fix evict_idle")


def test_as_saved_on_windows(sandbox):
    root = sandbox.repository(SHOP | {FILE: json.dumps(CLEAN)})
    clean = load_keywords(root)
    typed = json.dumps(CLEAN, indent=2).replace("/", "\\\\").replace('"docs', '"./docs').replace("\n", "\r\n")
    sandbox.write(root, {FILE: "\ufeff" + typed})
    assert load_keywords(root) == clean and not clean.problems


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"pinned": [,]}', "line 2"),
        ("[]", "must be an object"),
        ('{"pined": []}', "'pined' is not one of keywords, pinned, co_activation"),
        ('{"keywords": ["a"]}', "keywords must be an object"),
        ('{"keywords": {"shop/cart.py": [1]}}', "keywords of shop/cart.py must be a list of strings"),
        ('{"pinned": [], "pinned": []}', "'pinned' stands twice"),
    ],
)
def test_mistakes_are_named(sandbox, text, message):
    (problem,) = load_keywords(sandbox.repository(SHOP | {FILE: text})).problems
    assert FILE in problem and message in problem
