import itertools

import pytest

from ctxrouted.memory.notes.notebook import Notebook, Run
from ctxrouted.memory.store import Store
from support.visibility import visibility_of


class Desk:
    """A notebook for one project, with a clock that ticks at each command."""

    start = 1798891200  # noon on 2027-01-02, UTC
    failure = "tests/test_cart.py ..F\n" * 60 + (
        "E   KeyError: 'currency'\n"
        "FAILED tests/test_cart.py::test_total_rounds_up - KeyError: 'currency'\n"
        "===== 1 failed, 12 passed in 0.31s =====\n"
    )

    def __init__(self, path, root):
        self.root = root
        self.store = Store(path)
        self.book = Notebook(self.store, model_timeout=0.5)
        self._ticks = itertools.count(10, 10)

    def run(self, command="pytest", output=failure, failed=True, edited=(), session="one", is_live=True):
        tick = next(self._ticks)
        edits = [(self.start + at, path) for at, path in edited]
        self.observe(
            Run(session, f"c{tick}", self.start + tick, str(self.root), command, output, failed, edits, is_live)
        )
        self.book.flush()

    def observe(self, run):
        self.book.observe(run, visibility_of(self.root))

    def texts(self):
        return [note.text for note in self.book.recent(visibility_of(self.root), 2000)]

    def recall(self, text, session="two"):
        return self.book.recall(visibility_of(self.root), session, text, self.start + 3 * 86400)


@pytest.fixture
def desk(tmp_path, sandbox):
    made = Desk(tmp_path / "memory.db", sandbox.repository({"cart.py": ""}, "shop"))
    yield made
    made.book.close()
    made.store.close()
