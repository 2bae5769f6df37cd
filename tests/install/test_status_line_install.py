"""Wrapping the user's status line, and giving it back."""

import json
import sys

import pytest

from ctxroute.agents.claude.settings import local_settings, user_settings
from ctxroute.install import backups, claude
from ctxroute.install.claude_statusline import command_around

THEIRS = {"type": "command", "command": "echo 'mine' \"$PWD\"\n", "padding": 2}


def write(path, line):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"statusLine": line}))
    return path


def line_in(path):
    return json.loads(path.read_text()).get("statusLine")


def test_theirs_is_wrapped_once_and_given_back(monkeypatch):
    path = write(user_settings(), THEIRS)
    claude.install(path)
    monkeypatch.setattr(sys, "executable", "/upgraded/python")
    claude.install(path)
    assert line_in(path) == THEIRS | {"command": command_around(THEIRS["command"])}
    backups.forget(path)
    claude.uninstall(path)
    assert path.read_text() == json.dumps({"statusLine": THEIRS})


def test_an_edit_to_their_wrapped_command_is_kept():
    path = write(user_settings(), THEIRS)
    claude.install(path)
    path.write_text(path.read_text().replace("mine", "newer"))
    claude.uninstall(path)
    assert line_in(path)["command"] == THEIRS["command"].replace("mine", "newer")


def test_opting_out_unwraps(sandbox):
    path = write(user_settings(), THEIRS)
    claude.install(path)
    sandbox.run("ctxroute", "init", "--no-statusline")
    assert line_in(path) == THEIRS
    assert claude.is_installed(path)


def test_with_none_ours_is_shown_until_they_opt_out():
    claude.install(path := user_settings())
    assert line_in(path) == {"type": "command", "command": command_around("")}
    claude.install(path, status_line=False)
    assert line_in(path) is None


@pytest.mark.parametrize("line", [None, "text", {"type": "command", "command": ""}, {"type": "new", "command": "x"}])
def test_an_unknown_kind_is_left_alone(line):
    claude.install(path := write(user_settings(), line))
    assert line_in(path) == line
    assert not claude.has_status_line(path)


@pytest.mark.parametrize("owner", [".", "project"])
def test_a_project_install_hides_no_other_status_line(sandbox, owner):
    path = local_settings(sandbox.repository({"main.py": ""}))
    claude.install(path)
    assert claude.has_status_line(path)
    write(sandbox.home / owner / ".claude/settings.json", THEIRS)
    claude.install(path)
    assert line_in(path) is None
    assert not claude.has_status_line(path)
