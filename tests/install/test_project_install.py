"""Installing into one project's local settings."""

import os

import pytest

from ctxroute.agents.claude.settings import local_settings
from ctxroute.errors import CtxrouteError
from ctxroute.install import claude

LOCAL = ".claude/settings.local.json"


@pytest.fixture
def project(sandbox):
    return sandbox.repository({"main.py": ""})


def install(root):
    return claude.install(local_settings(root))


@pytest.mark.parametrize("folder", [".", "apps/[web] *ü"])
def test_git_does_not_see_the_settings(sandbox, project, folder):
    exclude = sandbox.write(project, {".git/info/exclude": "*.log", "debug.log": ""}) / ".git/info/exclude"
    assert install(project / folder).warning is None
    install(project / folder)
    assert sandbox.git(project, "status", "--porcelain") == ""
    assert exclude.read_text().count(LOCAL) == 1


def test_nor_in_a_linked_worktree(sandbox, project):
    tree = sandbox.home / "tree"
    sandbox.git(project, "worktree", "add", "-q", tree)
    assert install(tree).warning is None
    assert sandbox.git(tree, "status", "--porcelain") == ""


def test_an_existing_ignore_rule_is_enough(sandbox, project):
    sandbox.commit(project, {".gitignore": ".claude/\n"})
    assert install(project).warning is None
    assert LOCAL not in (project / ".git/info/exclude").read_text()


@pytest.mark.parametrize("files", [{LOCAL: "{}"}, {".gitignore": "!*.json\n"}], ids=["tracked", "negated"])
def test_there_is_a_warning_if_git_would_commit_them_anyway(sandbox, project, files):
    sandbox.commit(project, files)
    assert "git would commit it" in install(project).warning


def test_a_project_without_git_is_left_as_it_was_found(sandbox):
    root = sandbox.write(sandbox.home / "plain", {"main.py": ""})
    assert install(root) == claude.Outcome(changed=True)
    claude.uninstall(local_settings(root))
    assert os.listdir(root) == ["main.py"]


def test_the_backup_stays_out_of_the_repository(sandbox, project):
    sandbox.write(project, {LOCAL: "{}"})
    assert not install(project).backup.is_relative_to(project)
    assert os.listdir(project / ".claude") == ["settings.local.json"]


@pytest.mark.parametrize("step", [claude.install, claude.uninstall])
@pytest.mark.parametrize(("link", "target"), [(".claude", "."), (LOCAL, "settings.local.json"), (LOCAL, "new.json")])
def test_a_link_out_of_the_project_is_refused(sandbox, project, step, link, target):
    outside = sandbox.write(sandbox.home / "outside", {"settings.local.json": "{}"})
    (project / link).parent.mkdir(exist_ok=True)
    (project / link).symlink_to(outside / target)
    with pytest.raises(CtxrouteError, match="outside the project"):
        step(local_settings(project))
    assert [file.read_text() for file in outside.iterdir()] == ["{}"]


def test_a_linked_exclude_file_is_not_written_through(sandbox, project):
    profile = sandbox.write(sandbox.home, {".profile": ""}) / ".profile"
    (project / ".git/info/exclude").unlink()
    (project / ".git/info/exclude").symlink_to(profile)
    assert install(project).warning
    assert profile.read_text() == ""
