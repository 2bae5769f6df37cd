import random
from pathlib import Path

import pytest

from ctxroute.repo.file_types import file_type
from ctxroute.repo.sources import decode, split_lines
from ctxrouted.index.document import Document
from ctxrouted.index.headings import PROSE
from ctxrouted.index.parse import parse
from ctxrouted.index.spans import WHOLE_LINES
from support.shop import SESSION

SAMPLES = sorted(path for path in (Path(__file__).parent.parent / "samples").rglob("*") if path.is_file())


def spans_of(text, language):
    document = Document.decode(parse(text.encode(), language).encode())
    return [(a, b, document.qualified_name(s - 1) if s else "") for a, b, s, *_ in document.spans.tolist()]


def test_functions_are_spans():
    assert spans_of(SESSION, "python") == [
        (1, 7, ""),
        (10, 10, "Session"),
        (11, 14, "Session.__init__"),
        (16, 21, "Session.validate"),
        (23, 24, "Session.touch"),
        (26, 28, "Session.evict_idle"),
    ]


def test_long_function_breaks_between_statements():
    spans = spans_of("def long():\n" + "    if x:\n        a()\n        b()\n" * 30, "python")
    assert len(spans) > 3
    assert all(name == "long" and (start == 1 or start % 3 == 2) for start, _, name in spans)


def test_markdown_splits_at_headings_outside_code():
    text = "---\ntitle: x\n---\n# One\n```sh\n# comment\n```\n\nTwo\n===\ntext\n"
    assert spans_of(text, PROSE) == [(1, 3, ""), (4, 7, "One"), (9, 11, "Two")]


def test_document_holds_no_secret():
    token = "ghp_" + "a1B2" * 9
    assert token.encode() not in parse(f"# Use {token}\n\ntoken: {token}\n".encode(), PROSE).encode()


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_spans_cover_any_text_once(sample):
    chance, rows = random.Random(sample.name), sample.read_bytes().split(b"\n")
    for language in (file_type(sample.name).language or "", PROSE, ""):
        for kept in (1, 0.9, 0.5, 0.1, 0):
            data = b"\n".join(row for row in rows if chance.random() < kept)
            spans = parse(data, language).spans[:, :2].tolist()
            covered = [line for start, end in spans for line in range(start, end + 1)]
            assert covered == sorted(set(covered))
            assert {n for n, line in enumerate(split_lines(decode(data)), 1) if line.strip()} <= set(covered)
            assert all(end - start < WHOLE_LINES for start, end in spans)
