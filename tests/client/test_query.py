import random
import time

import pytest

from ctxroute.text.query import Mention, parse_query
from ctxroute.text.terms import split_identifier, terms_in


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("parseHTTPHeader_v2", "parse http header v 2"),
        ("userIDs", "user ids"),
        ("__init__", "init"),
        ("MAX_SIZE", "max size"),
        ("größeÄndern", "größeändern"),
    ],
)
def test_splitting(word, parts):
    assert split_identifier(word) == parts.split()


def test_spellings_share_terms():
    assert terms_in("get_query_set") == terms_in("getQuerySet") == ["get", "queri", "set", "getqueryset"]
    assert terms_in("the validation") == terms_in("validates")


@pytest.mark.parametrize("prompt", ["为什么apply_discount返回负数", "pourquoi l'appel à apply_discount échoue-t-il ?"])
def test_identifier_inside_another_language(prompt):
    assert "apply_discount" in parse_query(prompt).names


@pytest.mark.parametrize(
    ("prompt", "mention"),
    [
        ("see src/a.py:12.", Mention("src/a.py", 12, "", False)),
        ("explain @src/a.py", Mention("src/a.py", 0, "", True)),
        ('  File "/srv/app/a.py", line 7, in run', Mention("/srv/app/a.py", 7, "run", False)),
        ("    at run (/srv/app/a.js:7:3)", Mention("/srv/app/a.js", 7, "", False)),
        ("\tat com.shop.Cart.total(Cart.java:41)", Mention("Cart.java", 41, "", False)),
        ("\t/go/src/app/tree.go:88 +0x1d", Mention("/go/src/app/tree.go", 88, "", False)),
        ("panicked at src/main.rs:4:5:", Mention("src/main.rs", 4, "", False)),
        (r"open .\src\a.py", Mention("src/a.py", 0, "", False)),
        ('fix "my notes/café menu.py"', Mention("my notes/café menu.py", 0, "", False)),
        ("regarde données/été.py:3", Mention("données/été.py", 3, "", False)),
        ("the Dockerfile is slow", Mention("Dockerfile", 0, "", False)),
    ],
)
def test_mentions(prompt, mention):
    assert mention in parse_query(prompt).mentions


def test_command_name_and_host_messages_are_not_the_request():
    assert parse_query("/review the cart").text == "the cart"
    assert parse_query("/srv/app/a.py fails").text == "/srv/app/a.py fails"
    assert not parse_query("<task-notification>\n<result>fixed cart.py</result>").words


@pytest.mark.parametrize("seed", range(30))
def test_any_prompt_is_parsed_quickly(seed):
    chance = random.Random(seed)
    pieces = [
        "a",
        "A",
        ".",
        "/",
        "\\",
        "`",
        '"',
        "@",
        "-",
        "_",
        "(",
        "::",
        "<!--",
        " ",
        "\n",
        "é",
        "中",
        "\ud83d",
        "1",
        "=",
    ]
    prompt = "".join(chance.choices(chance.sample(pieces, chance.randint(1, 3)), k=50_000))
    began = time.process_time()
    parse_query(prompt)
    assert time.process_time() - began < 0.3
