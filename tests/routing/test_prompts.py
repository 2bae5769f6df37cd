import pytest

from support.shop import SHOP


def test_prompts_find_their_file(sandbox, engine):
    root = sandbox.repository(SHOP)
    cases = {
        "why does renderInvoice print undefined?": "web/invoice.ts",
        "express shipping costs too much": "shop/pricing.py",
        "look at shop/auth/tokens.py:11": "shop/auth/tokens.py",
        'I get "quantity must be at least one"': "shop/cart.py",
        "为什么evict_idle不工作": "shop/auth/session.py",
        "pourquoi decode_token échoue-t-il ?": "shop/auth/tokens.py",
        "update the docs on rolling back a deploy": "docs/deploying.md",
        "add a test for the cart total": "tests/test_cart.py",
    }
    assert {prompt: engine.ranked(root, prompt)[0] for prompt in cases} == cases
    assert [prompt for prompt, path in cases.items() if path not in engine.context(root, prompt)] == []


def test_attached_file_is_not_sent_again_but_its_neighbours_are(sandbox, engine):
    context = engine.context(sandbox.repository(SHOP), "@shop/cart.py the total is wrong")
    assert "shop/cart.py:" not in context
    assert "shop/pricing.py" in context


def test_chat_gets_nothing(sandbox, engine):
    root = sandbox.repository(SHOP)
    prompts = ["", "yes", "thanks, that works", "commit this", "/clear", "what time is it?", "好的", "?", "\ud83d"]
    assert [prompt for prompt in prompts if engine.context(root, prompt)] == []


@pytest.mark.parametrize("files", [{}, {"empty.py": ""}, {"a.png": "x"}])
def test_project_with_nothing_in_it(sandbox, engine, files):
    assert engine.context(sandbox.repository(files), "fix apply_discount in cart.py") == ""
