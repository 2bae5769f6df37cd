import sys

import pytest

from support.context import assert_matches_disk
from support.shop import SHOP

FAILING = f"""{sys.executable} -B -c 'from shop.auth.tokens import decode_token as d; d("a.b", b"key")'"""
DOCS = {"docs/errors.md": "# Errors\n\n## Tokens\n\n`signature does not match the token body`: the key was rotated.\n"}


def test_frames_and_docs_are_sent_once(sandbox, harness):
    talk = harness.talk(sandbox.repository(SHOP | DOCS))
    context = talk.shell(FAILING)
    assert "hmac.compare_digest" in context and "the key was rotated" in context
    assert_matches_disk(context, talk.root)
    assert talk.shell(FAILING) == ""


def test_a_librarys_file_of_the_same_name_is_not_ours(sandbox, harness):
    talk = harness.talk(sandbox.repository(SHOP | {"shop/decoder.py": "x = 1\n" * 400}))
    assert talk.shell(f"""{sys.executable} -c 'import json; json.loads("")'""") == ""


def test_how_it_ended_last_time(sandbox, harness):
    root = sandbox.repository(SHOP)
    first = harness.talk(root)
    first.shell(FAILING)
    first.edit("shop/auth/tokens.py", "    if not hmac", "    return {}\n    if not hmac")
    first.shell(FAILING)
    harness.engine.memory.notebook.flush()
    sandbox.git(root, "checkout", ".")
    assert "passed after edits to shop/auth/tokens.py" in harness.talk(root).shell(FAILING)


@pytest.mark.parametrize("quietly", ["", "2>/dev/null"])
def test_a_search_that_fails_in_part_gets_nothing(sandbox, harness, quietly):
    talk = harness.talk(sandbox.repository(SHOP))
    assert talk.shell(f"grep -rn decode_token shop; grep -rn nowhere shop {quietly}") == ""
