import re
import sys
from pathlib import Path

import pytest

from ctxroute.api import Client, CtxrouteError
from ctxroute.control import daemon
from support.shop import SHOP

EXAMPLES = re.findall(r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/integrations.md").read_text(), re.S)


@pytest.mark.parametrize("example", EXAMPLES, ids=["client", "local"])
def test_examples_from_the_docs(sandbox, example):
    assert sandbox.run(sys.executable, "-W", "error", "-c", example, cwd=sandbox.repository(SHOP)).stderr == ""
    assert daemon.is_answering() == ("LocalProject" not in example)


def test_mistakes(sandbox):
    with pytest.raises(CtxrouteError, match="not in a project"):
        Client(sandbox.home)
    with pytest.raises(CtxrouteError, match="not a file of"):
        Client(sandbox.repository(SHOP)).record("../elsewhere.py")
