"""Exact facts: what a prompt gets, what it does not, and when "all" and "none" may be said."""

import random
import re
from contextlib import closing

import pytest

from ctxroute.text.query import parse_query
from ctxrouted.engine.facts.facts import MAX_CHARS, MAX_CHARS_IF_SOUGHT, MAX_FACTS, facts_for
from ctxrouted.engine.facts.occurrences import Finder
from ctxrouted.engine.view import View
from ctxrouted.index.builder import Builder
from ctxrouted.index.cache import Cache
from ctxrouted.index.loader import Loader
from ctxrouted.index.workers import Workers
from ctxrouted.pack.packer import Audience
from support.visibility import list_files, visibility_of

SHOP = {
    "src/session.py": (
        "def validate_token(token):\n"
        "    if token.expired:\n"
        '        raise ValueError(f"session of {token.user} has expired before checkout, at {token.time}")\n'
    ),
    "src/api.py": "from session import validate_token\n\nvalidate_tokens = validateToken = None\n",
    "src/hosts.py": "class GitHub:\n    pass\n\n\nclass Invoice:\n    pass\n",
    "src/order_form.html": "<button>Save Draft</button>\n",
    "locale/de.po": 'msgid "Save Draft"\nmsgstr "Entwurf speichern"\n',
    "locale/zh.json": '{"save": "请保存草稿吧"}\n',
    "tests/test_session.py": "assert validate_token(None)\n",
    "README.md": "Call `validate_token`. Written in TypeScript. Try `git push --mirror`.\n",
}


@pytest.fixture
def index(sandbox):
    def index(files):
        root = sandbox.repository(files).resolve()
        with closing(Loader(Cache(sandbox.home / "cache.db"), Workers())) as loader:
            builder = Builder(root, loader)
            builder.match(list_files(root))
        return builder.snapshot

    return index


def view_of(snapshot):
    return View(snapshot, visibility_of(snapshot.root))


def ask(snapshot, prompt, prefix="", is_current=True, **options):
    view = view_of(snapshot)
    view.is_current = is_current
    return facts_for(view, parse_query(prompt), Audience(prefix=prefix), **options)


def test_whole_words_agree_with_git_grep(sandbox, index):
    chance = random.Random(7)
    names = "get_user getUser GetUser get_users _get_user get_user2 user is_a HTTPServer a.user".split()
    names += ["user not found", "the user"]
    gaps = [" ", " ", "\n", "\n", "\r\n", "\t", "\f", ".", "(", "-", "_", "s", "$", "\\n", '"', "1", "调用", "—"]
    suffixes = ["py", "md", "html", "po", "json", "erb"]
    files = {
        f"f{number}.{chance.choice(suffixes)}": "".join(chance.choice(names) + chance.choice(gaps) for _ in range(40))
        for number in range(30)
    }
    snapshot = index(files)
    for name in names:
        rows = sandbox.git(snapshot.root, "grep", "-nwFo", "-e", name).splitlines()
        expected = {tuple(row.split(":")[:2]) for row in rows}
        hits = Finder(view_of(snapshot)).find(name, len(files)).hits
        assert {(hit.file.path, str(number)) for hit in hits for number in hit.numbers} == expected, name


def test_a_few_uses_come_with_their_text_and_the_definition_first(index):
    (fact,) = ask(index(SHOP), "what does validate_token do?", prefix="shop/")
    assert (fact.subject, fact.kind) == ("validate_token", "name")
    assert fact.paths == ("src/session.py", "src/api.py", "tests/test_session.py", "README.md")
    assert fact.text.split("\n")[:3] == [
        "All 4 lines with validate_token in indexed files (4 files):",
        "shop/src/session.py:1: def validate_token(token):",
        "shop/src/api.py:1: from session import validate_token",
    ]


def test_a_rename_lists_every_file(index):
    files = {f"src/part{number}.py": "load_cart()\n\nload_cart()\n" for number in range(13)}
    (fact,) = ask(index(files), "Rename load_cart to read_cart everywhere")
    assert fact.text.startswith("All 26 lines")
    assert set(files) <= set(re.findall(r"[^\s:,`'\"]+", fact.text))
    assert "src/part12.py:1,3" in fact.text
    assert not re.search(r"^ *\d+\t", fact.text, re.MULTILINE)


def test_a_cut_gives_the_true_total(index):
    files = {f"src/{'long_' * 15}{number}.py": "load_cart()\n" * 2 for number in range(90)}
    (fact,) = ask(index(files), "rename load_cart everywhere")
    header, *rows = fact.text.split("\n")
    left = 90 - len(rows)
    assert header == f"180 lines with load_cart in 90 indexed files ({2 * left} lines and {left} files not listed):"
    assert len(fact.paths) == 90
    assert len(fact.text) <= MAX_CHARS_IF_SOUGHT


def test_subjects(index):
    snapshot = index(SHOP)
    message = ("has expired before checkout, at", "message", ("src/session.py",))
    label = ("Save Draft", "quote", ("src/order_form.html", "locale/de.po"))
    for prompt, expected in {
        'make "Save Draft" blue': label,
        'the "save draft" button is grey': label,
        "把“保存草稿”改成蓝色": ("保存草稿", "quote", ("locale/zh.json",)),
        "rename Invoice to Bill": ("Invoice", "name", ("src/hosts.py",)),
        "prod logs:\n2026-01-02 10:11:12 ERROR session of ann has expired before checkout, at 10:11": message,
        "I keep seeing session of bob has expired before checkout, at noon": message,
        'it says "session of bob has expired before checkout, at noon"': message,
        "where is SessionVault used?": ("SessionVault", "name", ()),
        'remove the "Empty basket" button': ("Empty basket", "quote", ()),
    }.items():
        assert [(fact.subject, fact.kind, fact.paths) for fact in ask(snapshot, prompt)] == [expected], prompt


def test_translations_and_their_dates_do_not_hide_a_message(index):
    catalogue = '"Revised: 2026-01-02 10:11:12"\nmsgid "has expired before checkout"\n'
    snapshot = index(SHOP | {f"locale/{number}.po": catalogue for number in range(20)})
    (fact,) = ask(snapshot, "2026-01-02 10:11:12 ERROR session of ann has expired before checkout")
    assert fact.paths[0] == "src/session.py"
    assert fact.text.startswith('12 lines with "has expired before checkout" in 12 indexed files (9 more files may')


def test_prompts_that_get_nothing(index):
    snapshot = index(SHOP)
    for prompt in [
        "",
        "thanks, the session has a token now",
        "push it to GitHub and port it to TypeScript",
        "look at src/validate_token/order_form.html",
        "add a SessionVault class",
        'add an "Empty basket" button',
        "where is order_form used?",
        "where is ValidateToken?",
        "it runs\nDELETE FROM shop_order WHERE order_id = 1",
        "explain `Invoice.total`",
        "run `git push` with --mirror",
        "<ide_selection>validate_token</ide_selection> thanks",
        'rename "..." and `___` and " " and "a"',
    ]:
        assert ask(snapshot, prompt) == [], prompt


def test_a_prompt_with_many_names_keeps_to_the_budget(index):
    names = [f"step_{letter}x" for letter in "abcdefg"]
    snapshot = index({f"src/{'long_' * 8}{number}.py": "\n".join(names) for number in range(11)})
    facts = ask(snapshot, "tidy " + ", ".join(names))
    assert 0 < len(facts) <= MAX_FACTS
    assert sum(len(fact.text) for fact in facts) <= MAX_CHARS


def test_a_name_in_hundreds_of_files_gets_nothing(index):
    assert ask(index({f"m{number}.txt": "load_cart\n" for number in range(210)}), "rename load_cart") == []


def test_hidden_files_are_neither_shown_nor_counted(index):
    snapshot = index(SHOP)
    (snapshot.root / ".ctxrouteignore").write_text("src/session.py\n")
    (fact,) = ask(snapshot, "who calls validate_token? It says session of x has expired before checkout")
    assert fact.text.startswith("All 3 lines")
    assert "src/session.py" not in (*fact.paths, *fact.text.replace(":", " ").split())


def test_a_stale_file_withdraws_the_promises(index):
    snapshot = index(SHOP)
    (snapshot.root / "src/api.py").write_text("pass\n")
    (fact,) = ask(snapshot, "who calls validate_token?")
    assert fact.text.startswith("3 lines with validate_token in 3 indexed files (1 changed file not searched):")
    assert ask(snapshot, "where is validate_tokens used?") == []


def test_an_index_that_is_behind_withdraws_the_promises(index):
    snapshot = index(SHOP)
    (fact,) = ask(snapshot, "who calls validate_token?", is_current=False)
    assert fact.text.startswith("4 lines with validate_token in 4 indexed files (the index is behind")
    assert ask(snapshot, "where is SessionVault used?", is_current=False) == []


def test_secrets_are_not_echoed(index):
    token = "ghp_" + "aBcDeFgHiJkLmNoPqRsTuVwXyZaBcDeFgHiJ"
    snapshot = index({"src/db.py": 'db_password = "kqZw_7vLxPt9mRb"\n'})
    for prompt in [f"where is {token} used?", "where is kqZw_7vLxPt9mRb used?"]:
        assert ask(snapshot, prompt) == [], prompt
    assert ask(snapshot, 'password = "zmQx_4wKvNr8pTd"\nwhere is zmQx_4wKvNr8pTd used?') == []
    (fact,) = ask(snapshot, "where is db_password used?")
    assert "kqZw" not in fact.text
    assert fact.text.startswith("1 line with db_password in 1 indexed file (secrets are redacted):")


@pytest.mark.parametrize(
    "prompt",
    [
        "rename Cart.total to amount",
        "rename `Cart.total` to amount",
        "who calls Cart#total?",
        "rename Cart.total everywhere. " + "It has confused several people on the team before. " * 8,
    ],
)
def test_a_qualified_name_is_sought_by_its_last_part(index, prompt):
    files = {f"use_{number}.py": "print(cart.total())\n" for number in range(35)}
    source = {"cart.py": "class Cart:\n    def total(self):\n        pass\n", "a.md": "See Cart.total.\n"}
    (fact,) = ask(index(files | source), prompt)
    assert fact.text.startswith("All 37 lines with total ")


def test_a_name_with_accents(index):
    (fact,) = ask(index({"a.py": "def größe_berechnen():\n    pass\n"}), "rename größe_berechnen everywhere")
    assert fact.subject == "größe_berechnen" and fact.paths == ("a.py",)


def test_a_wrapped_label_is_not_called_missing(index):
    snapshot = index({"a.html": "<button>Delete my\n  account</button>\n"})
    assert ask(snapshot, 'change the "Delete my account" button') == []
    assert ask(snapshot, 'change the "Delete my profile" button')[0].text.startswith("No indexed file")


def test_a_long_list_does_not_point_at_a_secret(index):
    files = {"a/use.py": "print(blue_falcon)\n" * 7, "z/conf.py": 'DB_PASSWORD = "blue_falcon"\n'}
    assert ask(index(files), "where is blue_falcon used") == []
