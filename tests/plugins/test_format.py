import pytest

from support.talk import Talk

FILES = {"pyproject.toml": "[tool.ruff]\n", "tidy.py": "x = 1\n", "messy.py": "x=1\n"}


@pytest.mark.parametrize("warm", [True, False], ids=["warm", "cold"])
def test_formats_only_where_enabled_and_only_layout(sandbox, warm):
    root = sandbox.repository(FILES)
    sandbox.run("ctxrouted", "start" if warm else "stop")
    talk = Talk(sandbox, root)
    talk.edit("tidy.py", "x = 1", "x  = 1")
    assert (root / "tidy.py").read_text() == "x  = 1\n"
    sandbox.git(root, "checkout", ".")

    sandbox.run("ctxroute", "plugins", "enable", "format", "--project", cwd=root)
    talk.edit("tidy.py", "x = 1", "import os\nx  = 1")
    talk.edit("messy.py", "x=1", "x=2")
    assert [(root / name).read_text() for name in ("tidy.py", "messy.py")] == ["import os\n\nx = 1\n", "x=2\n"]


def test_file_that_changes_meanwhile_is_not_written_back(sandbox):
    slow = '#!/bin/sh\nsed "s/  =/ =/"\necho "newer = 1" > tidy.py\n'
    root = sandbox.repository(FILES | {".venv/bin/ruff": slow})
    (root / ".venv/bin/ruff").chmod(0o755)
    sandbox.run("ctxroute", "plugins", "enable", "format", "--project", cwd=root)
    Talk(sandbox, root).edit("tidy.py", "x = 1", "x  = 2")
    assert (root / "tidy.py").read_text() == "newer = 1\n"
