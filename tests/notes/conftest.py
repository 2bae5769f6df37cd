import itertools
from pathlib import Path

import pytest

from ctxrouted.memory.notes.notebook import Notebook
from ctxrouted.memory.store import Store


class Desk:
    """A notebook for one project, with a clock that ticks at each command."""

    root = Path("/home/dev/shop")
    start = 1798891200  # noon on 2027-01-02, UTC
    failure = "tests/test_cart.py ..F\n" * 60 + (
        "E   KeyError: 'currency'\n"
        "FAILED tests/test_cart.py::test_total_rounds_up - KeyError: 'currency'\n"
        "===== 1 failed, 12 passed in 0.31s =====\n"
    )

    def __init__(self, path):
        self.store = Store(path)
        self.book = Notebook(self.store, model_timeout=0.5)
        self._ticks = itertools.count(10, 10)

    def run(self, command="pytest", output=failure, failed=True, edited=(), session="one", **options):
        tick = next(self._ticks)
        edits = [(self.start + at, path) for at, path in edited]
        self.book.observe(self.root, session, f"c{tick}", self.start + tick, command, output, failed, edits, **options)
        self.book.flush()

    def texts(self, is_hidden=lambda path: False):
        return [note.text for note in self.book.recent(self.root, 2000, is_hidden)]

    def recall(self, text, session="two", is_hidden=lambda path: False):
        return self.book.recall(self.root, session, text, self.start + 3 * 86400, is_hidden)


@pytest.fixture
def desk(tmp_path):
    made = Desk(tmp_path / "memory.db")
    yield made
    made.book.close()
    made.store.close()
