"""The worker processes and the parse cache."""

import sys

import pytest

from ctxrouted.index.cache import Cache
from ctxrouted.index.loader import Loader
from ctxrouted.index.workers import Workers
from support.shop import SHOP

FAULTY_GRAMMAR = """
import os
from ctxrouted.index import parse, worker
real = parse.extract
def extract(source, language):
    while b"hang" in source: pass
    if b"abort" in source: os.abort()
    return real(source, language)
parse.extract, worker.CPU_SECONDS_PER_FILE = extract, 0.3
worker.main()
"""


def load(root, paths, workers=None):
    loader = Loader(Cache(root / "cache.db"), workers or Workers())
    try:
        return list(loader.load(root, paths, lambda: False, lambda _: False, ()))
    finally:
        loader.close()


def test_file_that_breaks_the_grammar_is_plain_text_and_not_tried_again(sandbox):
    files = {f"{name}.py": f"def {name}(): pass\n" for name in ("before", "hang", "abort", "after")}
    root = sandbox.write(sandbox.home / "p", files)
    first = load(root, list(files), Workers([sys.executable, "-c", FAULTY_GRAMMAR]))
    assert [len(loaded.file.document.symbols) for loaded in first] == [1, 0, 0, 1]
    assert all(len(loaded.file.document.keys) for loaded in first)
    assert not any(loaded.parsed for loaded in load(root, list(files)))


@pytest.mark.parametrize("kept_bytes", [0, 10, 5000])
def test_truncated_cache_is_rebuilt(sandbox, kept_bytes):
    root = sandbox.write(sandbox.home / "p", SHOP)
    load(root, list(SHOP))
    (root / "cache.db").write_bytes((root / "cache.db").read_bytes()[:kept_bytes])
    assert all(loaded.parsed and loaded.file for loaded in load(root, list(SHOP)))
    assert not any(loaded.parsed for loaded in load(root, list(SHOP)))


def test_cache_that_cannot_be_written_costs_only_time(sandbox):
    root = sandbox.write(sandbox.home / "p", SHOP)
    (root / "cache.db").mkdir()
    assert all(loaded.file for loaded in load(root, list(SHOP)))


def test_cache_is_bounded(sandbox):
    cache = Cache(sandbox.home / "cache.db", max_bytes=500_000)
    for number in range(200):
        cache.put({b"%d" % number: bytes(20_000)}, sandbox.home)
    assert list(cache.get([b"0", b"199"])) == [b"199"]
    cache.close()
    assert (sandbox.home / "cache.db").stat().st_size < 600_000


def test_second_worktree_parses_only_what_differs(sandbox, harness):
    root = sandbox.repository(SHOP)
    harness.index(root)
    sandbox.git(root, "worktree", "add", "-q", "../other")
    other = sandbox.write(sandbox.home / "other", {"shop/cart.py": "def changed(): pass\n"})
    assert harness.index(other).builder.parsed == 1
