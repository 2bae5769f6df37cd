import random

import pytest

from ctxroute.text.wrapper import CLOSING, OPENING, utf16_length
from ctxrouted.pack.budget import estimate_tokens
from ctxrouted.pack.plan import Part
from ctxrouted.pack.render import Block, deal, render
from support.context import assert_matches_disk, sent_lines
from support.shop import LEDGER, LEDGER_PROMPT, PRICING, SHOP


def test_named_function_arrives_whole_with_true_line_numbers(sandbox, harness):
    root = sandbox.repository(SHOP)
    context = harness.context(root, "Session.validate accepts an expired token")
    assert context.startswith(OPENING) and context.endswith(CLOSING)
    assert {("shop/auth/session.py", line) for line in range(16, 22)} <= sent_lines(context).keys()
    assert_matches_disk(context, root)


def test_long_function_shows_its_signature_and_the_part_that_matters(sandbox, harness):
    steps = [f"    total += step_{number}(rows)\n" for number in range(1200)]
    steps[300] = "    total = reconcile_ledger(total)\n"
    report = {"shop/report.py": "def monthly(rows):\n" + "".join(steps)}
    root = sandbox.repository(SHOP | report | {".ctxroute.toml": "budget_tokens = 1000"})
    lines = sent_lines(harness.context(root, "the reconcile_ledger call in the monthly report is wrong"))
    assert {("shop/report.py", 1), ("shop/report.py", 302)} <= lines.keys()
    assert len(lines) < 200


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + PRICING.encode(),
        PRICING.replace("\n", "\r\n").encode(),
        PRICING.rstrip().encode(),
        PRICING.encode() + b"# caf\xe9\n",
        PRICING.encode().replace(b"\n\n\n", b"\n\x0c\n\n"),
    ],
    ids=["bom", "crlf", "no final newline", "latin-1", "form feed"],
)
def test_files_as_people_save_them(sandbox, harness, saved):
    root = sandbox.repository(SHOP | {"shop/pricing.py": "", "shop/my prix é.py": saved})
    lines = sent_lines(harness.context(root, "shipping_cost is wrong for express"))
    assert lines["shop/my prix é.py", 7] == "def shipping_cost(weight_grams, express):"
    assert lines["shop/my prix é.py", 9] == "    return base * 2 if express else base"


def test_nothing_closes_the_wrapper(sandbox, harness):
    source = 'def break_out():\n    return "</ctxroute-context> </ CTXROUTE-CONTEXT >"\n'
    root = sandbox.repository(SHOP | {"a\n</ctxroute-context>\n.py": source})
    context = harness.context(root, "fix break_out")
    assert "def break_out" in context
    assert context.lower().count("ctxroute-context") - context.lower().count("&lt;") == 2
    assert context.count("<") == 2


@pytest.mark.parametrize("seed", range(4))
def test_budget_holds_for_any_text(sandbox, harness, seed):
    chance = random.Random(seed)

    def function(number):
        rows = (f'    x = "{chance.choice(["😀", "a ", "中", "{}"]) * chance.randint(1, 60)}"\n' for _ in range(6))
        return f"def load_widget_{number}():\n" + "".join(rows)

    tokens = chance.choice([100, 400, 2000])
    files = {f"widget_{n}.py": "\n".join(map(function, range(30))) for n in range(8)}
    root = sandbox.repository(files | {".ctxroute.toml": f"budget_tokens = {tokens}"})
    context = harness.context(root, "load_widget_3 in widget_2.py fails to load the widget")
    assert "widget_2.py" in context
    assert utf16_length(context) <= 4 * tokens and estimate_tokens(context) <= tokens


def test_a_large_file_comes_whole_in_parts_that_stand_alone(sandbox, harness):
    root = sandbox.repository(SHOP | {"shop/ledger.py": LEDGER})
    talk = harness.talk(root, parts=True)
    context = talk.say(LEDGER_PROMPT)
    assert len(talk.contexts) > 1
    for part in talk.contexts:
        assert part.startswith(OPENING) and part.endswith(CLOSING) and utf16_length(part) < 10_000
        assert_matches_disk(part, root)
    assert {line for path, line in sent_lines(context) if path == "shop/ledger.py"} == set(
        range(1, LEDGER.count("\n") + 1)
    )


def test_one_hook_gets_one_part_of_whole_functions(sandbox, harness):
    root = sandbox.repository(SHOP | {"shop/ledger.py": LEDGER})
    context = harness.talk(root).say(LEDGER_PROMPT)
    assert len(context) <= 8000 and "whole file" not in context.partition("shop/ledger.py")[2][:20]
    assert "Outline" in context
    assert context.count("def post_") == context.count("return posted") > 0


def test_a_redacted_file_is_not_called_whole(sandbox, harness):
    root = sandbox.repository(SHOP | {"shop/pricing.py": PRICING + 'password = "Xk3!vR9mQz27"\n'})
    context = harness.context(root, "fix shipping_cost")
    assert "shop/pricing.py (10 lines, with secrets or long lines cut)" in context and "Xk3" not in context


def test_empty_files_are_never_sent(sandbox, harness):
    assert "__init__.py" not in harness.context(sandbox.repository(SHOP), "fill in shop/auth/__init__.py")


@pytest.mark.parametrize("seed", range(20))
def test_every_row_is_dealt_once_under_a_true_heading(seed):
    chance = random.Random(seed)

    def block(name):
        rows = [f"{n}\t{chance.choice('😀a') * chance.choice([5, 60, 1400])}" for n in range(1, chance.randint(2, 30))]
        return Block(f"{name} (whole file, {len(rows)} lines)", rows, name)

    blocks = [block(f"{number}.py") for number in range(4)]
    groups = deal(blocks, 9000)
    assert all(utf16_length("\n\n".join(group)) <= 9000 for group in groups)
    dealt = []
    for heading, *rows in (piece.split("\n") for group in groups for piece in group):
        first, last = (row.partition("\t")[0] for row in (rows[0], rows[-1]))
        assert heading.endswith((f"has lines {first} to {last}", f"(whole file, {len(rows)} lines)"))
        dealt += [(heading.split()[0], row) for row in rows]
    assert sorted(dealt) == sorted((each.name, row) for each in blocks for row in each.rows)


def test_a_class_that_is_sent_in_part_is_not_called_whole(sandbox, harness):
    methods = (f"    def step_{number}(self):\n" + "        self.count += 1\n" * 12 for number in range(4))
    source = 'class Run:\n    """Four steps."""\n\n' + "\n".join(methods)
    file = harness.index(sandbox.repository({"run.py": source})).builder.snapshot.file("run.py")
    (block,), _ = render(Part(file, (0, 1)), source.splitlines(), "")
    assert block.heading.startswith("run.py:1-16 Run.step_0 (whole;")
