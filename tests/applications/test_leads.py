"""From a URL, a label or a table in a prompt to the code behind it."""

import pytest

from ctxrouted.rank.nearness import sharing_strings
from support.context import assert_matches_disk
from support.webshop import WEBSHOP


@pytest.fixture
def root(sandbox):
    return sandbox.repository(WEBSHOP)


def leads(harness, root, prompt):
    return [lead.places for lead in harness.route(root, prompt).situation.trail.leads]


@pytest.mark.parametrize(
    ("prompt", "place"),
    [
        ('10.0.0.1 - "DELETE /api/v1/orders/1742 HTTP/1.1" 500', ("server/routes/orders.py", 253)),
        ("GET /orders/8 is slow", ("server/routes/orders.py", 8)),
        ("http://localhost:8000/invoices/12/print/?x=1 is blank", ("server/views.py", 243)),
        ("POST /api/gifts/7 fails", ("web/app/api/gifts/[id]/route.ts", 5)),
    ],
)
def test_a_url_leads_to_its_handler(harness, root, prompt, place):
    assert leads(harness, root, prompt)[0][0] == place


def test_the_handler_is_sent_and_the_urls_values_are_not_repeated(harness, root):
    context = harness.context(root, "DELETE /api/orders/hunter2 gives a 500")
    assert "DELETE /api/orders/… is likely handled at server/routes/orders.py:253" in context
    assert "return refund_all(order_id)" in context and "hunter2" not in context
    assert_matches_disk(context, root)


@pytest.mark.parametrize(
    "prompt",
    [
        "see https://example.com/blog/orders",
        "GET https://api.example.com/orders returns 403",
        "add a comment on coupons to the db config",
        "it is in /home/me/orders",
        "and/or orders",
        "GET /nothing/known",
        "we are almost there, keep going",
        "how do coupons work?",
    ],
)
def test_other_text_leads_nowhere(harness, root, prompt):
    assert leads(harness, root, prompt) == []


@pytest.mark.parametrize(
    ("prompt", "places"),
    [
        ('the "Place my order" button should be green', [("web/src/Step.vue", 3), ("web/locales/en.json", 4)]),
        ("make the place my order button larger", [("web/src/Step.vue", 3), ("web/locales/en.json", 4)]),
        ('"Jetzt verbindlich bestellen" is cut off', [("web/src/Step.vue", 3), ("web/locales/de.json", 4)]),
        ("the Delivery address heading is too large", [("web/src/Who.vue", 5), ("web/locales/en.json", 7)]),
    ],
)
def test_a_label_leads_through_its_key_to_the_view(harness, root, prompt, places):
    assert leads(harness, root, prompt) == [tuple(places)]


def test_the_schema_comes_before_its_migrations(harness, root):
    prompt = "which columns does the coupons table have?"
    assert harness.ranked(root, prompt)[0] == "db/schema.rb"
    assert "expires_on" in harness.context(root, prompt)


def test_a_hidden_file_is_no_lead(harness, sandbox, root):
    harness.index(root)
    rules = '{"permissions": {"deny": ["Read(server/routes/**)", "Read(web/locales/**)", "Read(db/**)"]}}'
    sandbox.write(sandbox.claude, {"settings.json": rules})
    for prompt in ("GET /orders/8 is slow", 'the "Place my order" button', "which columns do coupons have?"):
        assert leads(harness, root, prompt) == []


@pytest.mark.parametrize(
    ("seed", "other"),
    [
        ("web/src/client.ts", "server/routes/orders.py"),
        ("server/views.py", "server/templates/billing/paper.html"),
        ("server/templates/billing/paper.html", "server/views.py"),
    ],
)
def test_both_ends_of_a_string_are_near(harness, root, seed, other):
    snapshot = harness.index(root).builder.snapshot
    assert snapshot.at(sharing_strings(snapshot, {seed: 1}).argmax()).path == other


def test_a_component_is_linked_with_where_it_is_rendered(harness, root):
    view = harness.loaded(root).view()
    assert {file.path for file in view.dependents(view.file("web/src/PriceTag.vue"))} == {"web/src/Step.vue"}
