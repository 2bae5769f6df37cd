import random

import pytest

from ctxroute.text.query import parse_query
from ctxrouted.engine.asked import code_of
from support.context import sent_lines
from support.models import make_model
from support.shop import SHOP


def test_prompts_find_their_file(sandbox, harness):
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
    assert {prompt: harness.ranked(root, prompt)[0] for prompt in cases} == cases
    assert [prompt for prompt, path in cases.items() if path not in harness.context(root, prompt)] == []


def test_attached_file_is_not_sent_again_but_its_neighbours_are(sandbox, harness):
    context = harness.context(sandbox.repository(SHOP), "@shop/cart.py the total is wrong")
    assert "shop/cart.py:" not in context
    assert "shop/pricing.py" in context


def test_chat_gets_nothing(sandbox, harness):
    root = sandbox.repository(SHOP)
    prompts = ["", "yes", "thanks, that works", "commit this", "/clear", "what time is it?", "好的", "?", "\ud83d"]
    assert [prompt for prompt in prompts if harness.context(root, prompt)] == []


@pytest.mark.parametrize("files", [{}, {"empty.py": ""}, {"a.png": "x"}])
def test_project_with_nothing_in_it(sandbox, harness, files):
    root = sandbox.repository(files)
    assert harness.context(root, "the discount in cart.py is too low") == ""
    assert "No indexed file mentions apply_discount." in harness.context(root, "fix apply_discount in cart.py")


@pytest.mark.parametrize("typed", ["aply_discount", "apply_dicsount", "apply_discounnt", "applu_discount"])
def test_typo_in_a_name(sandbox, harness, typed):
    assert "def apply_discount" in harness.context(sandbox.repository(SHOP), f"explain {typed}")


def test_short_question_about_a_subject(sandbox, harness):
    root = sandbox.repository(SHOP)
    assert "shop/pricing.py" in harness.context(root, "how does shipping work?")
    assert harness.context(root, "how does TCP work?") == ""


def test_line_named_by_number(sandbox, harness):
    assert ("shop/auth/session.py", 27) in sent_lines(
        harness.context(sandbox.repository(SHOP), "shop/auth/session.py:27")
    )


def test_one_named_function_gets_a_short_reply(sandbox, harness):
    context = harness.context(sandbox.repository(SHOP), "what does evict_idle do?")
    assert "def evict_idle" in context and len(context) < 1500


def test_concept_finds_code_that_does_not_use_the_word(sandbox, monkeypatch, request):
    monkeypatch.setenv("CTXROUTE_MODEL", str(make_model(sandbox.home / "model")))
    harness, root = request.getfixturevalue("harness"), sandbox.repository(SHOP)
    assert harness.ranked(root, "where is the postage?")[0] == "shop/pricing.py"
    assert harness.ranked(root, "how does authentication work?")[0].startswith("shop/auth/")


@pytest.mark.parametrize("seed", range(3))
def test_any_prompt_gives_probabilities(sandbox, harness, seed):
    chance, root = random.Random(seed), sandbox.repository(SHOP)
    words = [
        *" ".join(SHOP.values()).split(),
        *SHOP,
        *(f"@{path}" for path in SHOP),
        "shop/cart.py:99999",
        "\n",
        "中文",
        "\0",
    ]
    for _ in range(100):
        ranking = harness.route(root, " ".join(chance.choices(words, k=chance.choice([1, 2, 5, 300])))).ranking
        assert 0 <= ranking.needs_code <= 1
        for ranked in ranking.files:
            assert 0 <= ranked.to_change <= 1 and 0 <= ranked.probability <= ranking.needs_code
            assert ranked.sought is None or ranked.sought.sum() == pytest.approx(1, abs=1e-3)


def test_the_editors_tag_does_not_make_thanks_a_request(sandbox, harness):
    root = sandbox.repository(SHOP)
    tag = f"<ide_opened_file>The user opened the file {root}/shop/cart.py in the IDE.</ide_opened_file>\n"
    assert harness.context(root, tag + "thanks") == ""
    assert harness.ranked(root, tag + "express shipping costs too much, don't write code yet")[0] == "shop/pricing.py"


def test_a_rename_lists_every_file_once_per_window(sandbox, harness):
    users = {f"shop/user_{n}.py": "from shop import pricing\n\npricing.apply_discount(1, None)\n" for n in range(10)}
    root = sandbox.repository(SHOP | users | {"docs/prices.md": "# Prices\n\nSee `apply_discount`.\n"})
    talk = harness.talk(root)
    context = talk.say("rename apply_discount to with_coupon everywhere")
    assert "(13 files)" in context
    assert [path for path in [*users, "docs/prices.md"] if f"{path}:3" not in context] == []
    assert "13 files" not in talk.say("rename apply_discount to with_coupon everywhere")


@pytest.mark.parametrize("prompt", ["now add tests", "write unit tests for this", "Add a test for the change too."])
def test_the_tests_of_the_files_under_work(sandbox, harness, prompt):
    more = "".join(f"\n\ndef test_size_{size}():\n    assert Cart().total() != {size}\n" for size in range(1, 90))
    tests = {"tests/test_cart.py": SHOP["tests/test_cart.py"] + more}
    root = sandbox.repository(SHOP | tests | {"tests/test_tokens.py": "def test_signing():\n    assert True\n" * 90})
    talk = harness.talk(root)
    talk.read("shop/cart.py")
    talk.edit("shop/cart.py", "quantity < 1", "quantity <= 0")
    assert "def test_empty" not in talk.say("run the tests")
    context = talk.say(prompt)
    assert "tests/test_cart.py (whole file" in context and "tests/test_tokens.py (whole file" not in context


def test_a_changelog_entry_gets_the_top_of_the_changelog(sandbox, harness):
    releases = "".join(f"## 1.{n}\n\n- Added an entry to the cart, number {n}.\n\n" for n in range(900, 0, -1))
    root = sandbox.repository(SHOP | {"CHANGELOG.md": f"# Changelog\n\n{releases}"})
    numbers = [
        line for path, line in sent_lines(harness.context(root, "add a changelog entry")) if path == "CHANGELOG.md"
    ]
    assert numbers == list(range(1, len(numbers) + 1)) and 10 < len(numbers) < 200


@pytest.mark.parametrize("prompt", ["explain this file", "fix the bug in this function", "who calls this?"])
def test_the_editors_file_comes_when_the_prompt_points_at_it(sandbox, harness, prompt):
    root = sandbox.repository(SHOP)
    tag = f"<ide_opened_file>The user opened the file {root}/web/invoice.ts in the IDE.</ide_opened_file>\n"
    assert "web/invoice.ts (whole file" in harness.context(root, tag + prompt)


def test_a_tag_in_the_users_own_words_hides_nothing(sandbox, harness):
    assert "def shipping_cost" in harness.context(sandbox.repository(SHOP), "strip <ide_selection> in shipping_cost")


@pytest.mark.parametrize("lead_in", ["prod logs:\n", "Here's the error output: ", "I am getting this error:\n\n"])
def test_a_lead_in_does_not_change_what_a_log_is_about(lead_in):
    log = "10:00:00 ValueError: quantity must be at least one"
    led, plain = parse_query(lead_in + log), parse_query(log)
    assert (led.first_line, led.terms) == (plain.first_line, plain.terms)
    assert "checkout" in parse_query(f"checkout error:\n{log}").first_line


@pytest.mark.parametrize("prompt", ["don't update the changelog", "do not add tests"])
def test_what_is_refused_is_not_sent(sandbox, harness, prompt):
    assert not sent_lines(harness.context(sandbox.repository(SHOP | {"CHANGELOG.md": "# Changelog\n"}), prompt))


def test_a_search_that_barely_matches_gives_no_code(sandbox, harness):
    root = sandbox.repository(SHOP)
    weak = code_of(harness.loaded(root), "recipe for banana bread with an order of tea")
    assert "Nothing matches closely" in weak and not sent_lines(weak)
    assert code_of(harness.loaded(root), "qwzx vbnm") == ""
    assert "def shipping_cost" in code_of(harness.loaded(root), "express shipping cost")
