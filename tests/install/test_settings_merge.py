"""Installing into, and uninstalling from, settings that hold other things."""

import json
import os
import sys

import pytest

from ctxroute import locations
from ctxroute.agents.claude.settings import user_settings
from ctxroute.errors import CtxrouteError
from ctxroute.install import backups, claude, hook_entries
from ctxroute.install.hooks import EVENTS, HookedEvent, hook_command

FOREIGN = {"type": "command", "command": "notify ctxroute"}
SETTINGS = {
    "model": "opus",
    "hooks": {"UserPromptSubmit": [{"hooks": [FOREIGN]}], "Notification": [{"matcher": "", "hooks": [FOREIGN]}]},
    "env": {"GREETING": "grüß dich 你好 🙂", "API_TOKEN": "hunter2"},
}
PRETTY = json.dumps(SETTINGS, indent=2, ensure_ascii=False) + "\n"
STYLES = {
    "two spaces": PRETTY,
    "four spaces, escapes": json.dumps(SETTINGS, indent=4),
    "tabs": json.dumps(SETTINGS, indent="\t", ensure_ascii=False),
    "crlf": PRETTY.replace("\n", "\r\n"),
    "bom": "\ufeff" + PRETTY,
    "one line": json.dumps(SETTINGS, separators=(",", ":")),
    "by hand": '\n{\n   "a" : [1.50, 1e999, "\\ud83d", "\\/"],\n\n   "b":{"c":[ ]} ,"d": null }\n\n',
}
NEARLY_EMPTY = ["", " \n", "\ufeff", "{}", "{ }\n", '{"hooks": {}}', '{"hooks": {"SessionStart": []}}']


@pytest.fixture
def path(sandbox):
    sandbox.claude.mkdir()
    return user_settings()


def commands(path, event):
    return [item["command"] for group in json.loads(path.read_bytes())["hooks"][event] for item in group["hooks"]]


def install_from_elsewhere(path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", "/gone/bin/python")
        claude.install(path)


def test_the_settings_follow_claude_config_dir(sandbox, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(sandbox.root / "work"))
    assert user_settings() == sandbox.root / "work/settings.json"
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", "")
    assert user_settings() == sandbox.home / ".claude/settings.json"


def test_a_file_and_folder_that_we_made_are_removed_again(sandbox):
    path = user_settings()
    assert claude.uninstall(path) == claude.Outcome(changed=False)
    assert claude.install(path) == claude.Outcome(changed=True, backup=None)
    assert all(commands(path, event.name) == list(map(hook_command, event.labels())) for event in EVENTS)
    assert claude.uninstall(path).changed
    assert not sandbox.claude.exists()


@pytest.mark.parametrize("text", [*STYLES.values(), *NEARLY_EMPTY], ids=[*STYLES, *map(ascii, NEARLY_EMPTY)])
def test_installing_twice_and_uninstalling_restores_the_bytes(path, text):
    path.write_bytes(text.encode())
    assert not claude.is_installed(path)
    assert claude.install(path).backup.read_bytes() == text.encode()
    assert claude.is_installed(path)
    assert claude.install(path) == claude.Outcome(changed=False)
    claude.uninstall(path)
    assert path.read_bytes() == text.encode()


@pytest.mark.parametrize("text", STYLES.values(), ids=STYLES)
def test_the_rest_of_the_text_is_kept_even_with_the_undo_record_lost(path, text):
    path.write_bytes(text.encode())
    claude.install(path)
    backups.forget(path)
    claude.uninstall(path)
    assert path.read_bytes() == text.encode()


@pytest.mark.parametrize(("indent", "newline"), [(2, "\n"), (4, "\r\n"), ("\t", "\n"), (None, "\n")])
def test_new_entries_are_written_in_the_style_of_the_file(path, indent, newline):
    def styled(value):
        return json.dumps(value, indent=indent, ensure_ascii=False).replace("\n", newline).encode()

    path.write_bytes(styled(SETTINGS))
    claude.install(path)
    merged = json.loads(path.read_bytes())
    assert path.read_bytes() == styled(merged)
    assert list(merged) == [*SETTINGS, "statusLine"]
    assert commands(path, "UserPromptSubmit") == [FOREIGN["command"], *map(hook_command, ["1/3", "2/3", "3/3"])]


def test_changes_made_meanwhile_survive_an_upgrade_and_uninstall(path, monkeypatch):
    path.write_text(PRETTY)
    install_from_elsewhere(path, monkeypatch)
    path.write_text(path.read_text().replace("opus", "haiku"))
    claude.install(path)
    claude.uninstall(path)
    assert path.read_text() == PRETTY.replace("opus", "haiku")


def test_a_foreign_hook_in_our_group_is_kept(path, monkeypatch):
    install_from_elsewhere(path, monkeypatch)
    settings = json.loads(path.read_text())
    settings["hooks"]["SessionStart"][0]["hooks"].append(FOREIGN)
    path.write_text(json.dumps(settings))
    claude.install(path)
    assert commands(path, "SessionStart") == [FOREIGN["command"], hook_command()]
    claude.uninstall(path)
    assert json.loads(path.read_text()) == {"hooks": {"SessionStart": [{"hooks": [FOREIGN]}]}}


@pytest.mark.parametrize("undo_record", ["kept", "lost"])
def test_an_install_at_another_path_is_replaced(path, monkeypatch, undo_record):
    path.write_text(PRETTY)
    install_from_elsewhere(path, monkeypatch)
    assert not claude.is_installed(path)
    if undo_record == "lost":
        backups.forget(path)
    assert claude.install(path).changed
    assert commands(path, "SessionStart") == [hook_command()]
    claude.uninstall(path)
    assert path.read_text() == PRETTY


def test_an_event_that_is_no_longer_hooked_is_dropped(path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(hook_entries, "EVENTS", [HookedEvent("Retired", "Bash", 9)])
        claude.install(path)
    handler = {"type": "command", "command": hook_command(), "timeout": 9}
    assert json.loads(path.read_text())["hooks"] == {"Retired": [{"matcher": "Bash", "hooks": [handler]}]}
    assert not claude.is_installed(path)
    claude.install(path)
    assert "Retired" not in path.read_text()


def test_a_link_stays_a_link_and_the_mode_is_kept(sandbox, path):
    dotfiles = sandbox.write(sandbox.home / "dotfiles", {"claude.json": PRETTY})
    (dotfiles / "claude.json").chmod(0o640)
    path.symlink_to("../dotfiles/claude.json")
    for step in (claude.install, claude.uninstall):
        assert step(path).changed
        assert path.is_symlink()
        assert path.stat().st_mode & 0o777 == 0o640
        assert os.listdir(dotfiles) == ["claude.json"]
    assert path.read_text() == PRETTY


def test_backups_are_private_and_few(path):
    path.write_text(PRETTY)
    for _ in range(backups.KEPT_BACKUPS):
        claude.install(path)
        backup = claude.uninstall(path).backup
    assert backup.is_relative_to(locations.state_folder())
    assert {file.stat().st_mode & 0o777 for file in backup.parent.iterdir()} == {0o600}
    assert len(os.listdir(backup.parent)) == backups.KEPT_BACKUPS


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'{\n"a": 1\n"b": 2}', "line 3: Invalid JSON"),
        (b'{\n// why\n"a": 1}', "line 2: Invalid JSON"),
        (b'{\n"a": NaN}', "line 2: .*NaN"),
        (b'{"env": {\n"a": "1",\n"a": "2"}}', 'line 3: .*"a" appears twice'),
        (b'{\n"a": "caf\xe9"}', "line 2: .*UTF-8"),
        ("{}".encode("utf-16"), "line 1: .*UTF-8"),
        (b"\n[]", "line 2: The top level must be an object"),
        (b'{\n"hooks": null}', "line 2: hooks must be an object"),
        (b'{"hooks": {\n\n"SessionStart": {}}}', "line 3: hooks.SessionStart must be a list"),
        (b'{"hooks": {"SessionStart": [\n"x"]}}', r"line 2: hooks.SessionStart\[0\] must be an object"),
        pytest.param(b"[" * 200_000, "cannot be parsed|Invalid JSON", id="deep"),
    ],
)
def test_a_bad_file_is_left_alone_and_explained(path, data, message):
    path.write_bytes(data)
    with pytest.raises(CtxrouteError, match=message) as raised:
        claude.install(path)
    assert str(path) in str(raised.value)
    assert path.read_bytes() == data
    assert not claude.is_installed(path)


def test_a_read_only_file_is_refused_only_when_it_would_change(path):
    claude.install(path)
    path.chmod(0o444)
    assert not claude.install(path).changed
    with pytest.raises(CtxrouteError, match="read-only"):
        claude.uninstall(path)
    assert claude.is_installed(path)


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo, lambda path: path.symlink_to(path.name)])
def test_something_other_than_a_file_is_refused(path, make):
    make(path)
    with pytest.raises(CtxrouteError, match=r"settings\.json"):
        claude.install(path)
