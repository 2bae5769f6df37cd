from pathlib import Path

import pytest

from ctxroute.repo.project import find_root


def test_work_tree_wins_over_a_nearer_marker(sandbox):
    root = sandbox.repository({"web/package.json": "{}", "web/src/a.js": ""})
    assert find_root(root / "web/src") == root


@pytest.mark.parametrize("marker", ["pyproject.toml", "requirements.txt", "package.json", "go.mod", "Cargo.toml"])
def test_nearest_marker_without_git(sandbox, marker):
    outer = sandbox.write(sandbox.home / "outer", {"pom.xml": "", f"app/{marker}": "", "app/src/a": ""})
    assert find_root(outer / "app/src") == outer / "app"


def test_plain_folder_is_its_own_project_unless_the_agent_wandered_there(sandbox):
    notes = sandbox.write(sandbox.home / "notes", {"deep/a.txt": ""})
    assert find_root(notes / "deep") == notes / "deep"
    assert find_root(notes / "deep", start=notes) == notes
    assert find_root(Path("/etc"), start=notes) == notes


def test_home_and_above_are_never_projects_even_as_a_repository(sandbox):
    sandbox.git(sandbox.home, "init", "-q")
    sandbox.write(sandbox.home, {"package.json": "{}", "notes/a.txt": ""})
    (sandbox.root / "link").symlink_to(sandbox.home)
    assert [find_root(f) for f in (sandbox.home, sandbox.root, sandbox.root / "link", Path("/"))] == [None] * 4
    assert find_root(sandbox.home / "notes") == sandbox.home / "notes"


def test_folder_that_is_gone(sandbox):
    root = sandbox.repository({"a.py": ""})
    assert find_root(root / "removed", start=root) is None
