"""Every test runs with a scratch home and a cleaned environment, and leaves no daemon behind."""

import os

import pytest

from ctxroute import locations
from ctxrouted.engine.engine import Engine
from support.harness import Harness
from support.sandbox import Sandbox


@pytest.fixture(autouse=True)
def sandbox(tmp_path_factory, monkeypatch):
    box = Sandbox(tmp_path_factory.mktemp("box"))
    for name in list(os.environ):
        if not name.startswith("PYTEST_"):
            monkeypatch.delenv(name)
    for name, value in box.env.items():
        monkeypatch.setenv(name, value)
    assert locations.state_folder().startswith(str(box.home))
    monkeypatch.chdir(box.home)
    yield box
    box.close()


@pytest.fixture
def engine(sandbox):
    """The daemon's engine, in this process."""
    loaded = Engine()
    yield loaded
    loaded.close()


@pytest.fixture
def harness(sandbox, engine, caplog):
    yield Harness(sandbox, engine)
    # The dispatcher carries on after a handler's mistake, which no test should overlook.
    assert not [record for record in caplog.get_records("call") if record.name == "ctxrouted.dispatch"]
