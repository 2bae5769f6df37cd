import pytest

from support.claude_api import call
from support.shop import CART, SHOP


@pytest.fixture
def project(sandbox):
    root = sandbox.repository(SHOP)
    sandbox.run("ctxroute", "init", cwd=root)
    return root


def test_write_over_an_unread_file_is_refused_until_it_is_read(claude, project):
    path = project / "shop/cart.py"
    write = call("Write", file_path=str(path), content="replaced = True\n")
    assert "has not been read" in claude.ask(project, "hello", turns=[write]).text
    assert path.read_text() == CART
    claude.ask(project, "hello", turns=[call("Read", file_path=str(path)), write])
    assert path.read_text() == "replaced = True\n"


@pytest.mark.parametrize("tool", ["Edit", "Bash"])
def test_loop_is_named_in_mid_turn(claude, project, tool):
    edit = {"file_path": str(project / "shop/cart.py"), "old_string": "absent text", "new_string": "x"}
    given = edit if tool == "Edit" else {"command": "ls missing-folder"}
    run = claude.ask(project, "hello", turns=[call(tool, **given) for _ in range(4)])
    assert [request.text.count("stop and reconsider") for request in run.of_kind("main")] == [0, 0, 0, 1, 1]
