"""`ctxroute doctor` and `ctxroute diagnostic`."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ctxroute import locations
from ctxroute.agents.claude.settings import local_settings, user_settings
from ctxroute.config import switches
from ctxroute.control import daemon, launch
from ctxroute.doctor import firing
from ctxroute.doctor.checks import check_status
from ctxroute.doctor.registration import check_registration, read_layers
from ctxroute.install import claude
from ctxroute.install.hooks import EVENTS, hook_command
from ctxrouted.server.state import LATENCY_SAMPLES
from support.claude_project import ANSWER_LINE, FILES, PROMPT


@pytest.fixture
def project(sandbox):
    claude.install(user_settings())
    return sandbox.repository(FILES)


def doctor(sandbox, folder):
    done = sandbox.run("ctxroute", "doctor", "--json", cwd=folder, check=False)
    report = json.loads(done.stdout)
    assert done.returncode == (not report["ok"])
    assert all(check["fix"] for check in report["checks"] if check["level"] != "ok")
    return {check["check"]: check["level"] for check in report["checks"]}


def stored():
    daemon.stop()  # which writes out what it holds
    switches.stopped().set(False)
    rows = []
    for path in Path(locations.state_folder()).rglob("*"):
        if path.is_file() and path.read_bytes().startswith(b"SQLite"):
            with closing(sqlite3.connect(path)) as database:
                rows += [line for line in database.iterdump() if line.startswith("INSERT")]
    return rows


def hooks_running(command):
    return json.dumps({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}})


def test_a_sound_setup_passes_and_learns_nothing(sandbox, project):
    sandbox.run("ctxroute", "index", cwd=project)
    sandbox.prompt(project, PROMPT)
    before = stored()
    assert "reached the daemon" in sandbox.run("ctxroute", "doctor", cwd=project).stdout
    assert stored() == before != []
    sandbox.run("ctxroute", "index", cwd=project)
    checks = doctor(sandbox, project)
    assert {name: level for name, level in checks.items() if level != "ok"} == {}
    assert {"hooks", "duplicates", "socket", "firing", "versions", "watches", "model"} <= set(checks)


def test_a_silently_broken_hook_and_a_stopped_daemon_fail(sandbox, project):
    settings = user_settings()
    settings.write_text(settings.read_text().replace("import main;", "import main, gone;"))
    daemon.stop()
    checks = doctor(sandbox, project)
    assert (checks["firing"], checks["daemon"]) == ("fail", "fail")


def test_a_repository_gets_no_command_run(sandbox, project):
    command = hook_command().replace("except BaseException: pass", "finally: pass").replace("exec ", "touch ran; ")
    sandbox.write(project, {".claude/settings.local.json": hooks_running(command)})
    daemon.stop()
    doctor(sandbox, project)
    assert not (project / "ran").exists()


@pytest.mark.parametrize(
    ("name", "content", "check"),
    [
        ("../.claude/settings.json", "{}", "hooks"),
        ("../.claude/settings.json", hooks_running(hook_command()), "hooks"),
        (".claude/settings.json", "{,", "settings"),
        (".claude/settings.json", '{"statusLine": 3}', "settings"),
        (".claude/settings.local.json", '{"disableAllHooks": true}', "disableAllHooks"),
        (".claude/settings.local.json", hooks_running(hook_command().replace("-I -S", "-I")), "duplicates"),
    ],
    ids=["removed", "partial", "broken", "mistyped", "disabled", "twice"],
)
def test_faults_in_the_settings(sandbox, project, name, content, check):
    sandbox.write(project, {name: content})
    failed = [each for each in check_registration(read_layers(project), False) if each.level == "fail"]
    assert any(each.check == check and each.fix for each in failed)


def test_identical_hooks_are_not_duplicates(project):
    claude.install(local_settings(project))
    assert {each.level for each in check_registration(read_layers(project), False)} == {"ok"}


def install_one_hook_for_each_event(path):
    groups = [{"hooks": [{"type": "command", "command": hook_command(), "timeout": 5}]}]
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"hooks": {event.name: groups for event in EVENTS}}))


def levels(project):
    return {each.check: each.level for each in check_registration(read_layers(project), False)}


def test_an_earlier_installation_is_a_warning_until_init(sandbox, project):
    install_one_hook_for_each_event(user_settings())
    assert levels(project) == {"hooks": "warn", "duplicates": "ok"}
    status = sandbox.run("ctxroute", "status", cwd=project)
    assert str(user_settings()) in status.stdout
    assert "Run `ctxroute init`" in status.stderr
    claude.install(user_settings())
    assert levels(project) == {"hooks": "ok", "duplicates": "ok"}
    assert sandbox.run("ctxroute", "status", cwd=project).stderr == ""
    claude.uninstall(user_settings())
    assert not read_layers(project)[0].commands()


def test_earlier_hooks_beside_the_present_ones_are_duplicates(project):
    install_one_hook_for_each_event(local_settings(project))
    assert levels(project)["duplicates"] == "fail"


def test_a_missing_part_fails(project):
    settings = json.loads(user_settings().read_text())
    del settings["hooks"]["UserPromptSubmit"][0]["hooks"][0]
    user_settings().write_text(json.dumps(settings))
    assert levels(project)["hooks"] == "fail"


def test_limits_model_and_version_come_with_their_fixes():
    off = {"watching": "inotify watch limit reached", "vectors": "the download failed"}
    project = {"root": "/p", "state": "current", "files": 3, "progress": None, "off": off}
    status = {"version": "999", "model": "a/b", "faulty_plugins": {}, "projects": [project]}
    fixes = {each.check: each.fix for each in check_status(status, Path("/p")) if each.level == "warn"}
    assert set(fixes) == {"versions", "watches", "model"}
    assert "max_user_watches" in fixes["watches"]


def test_the_doctor_knows_where_the_count_of_prompts_stops():
    assert firing.LATENCIES_KEPT == LATENCY_SAMPLES


def test_the_bug_report_holds_nothing_private(sandbox, project):
    token = "fake-token-quince"
    sandbox.write(project, {".claude/settings.json": json.dumps({"env": {"TOKEN": token}, "statusLine": token})})
    sandbox.write(Path(locations.config_folder()), {"config.toml": f'compression_model = "{token}"\n{token} = 1\n'})
    sandbox.run("ctxroute", "index", cwd=project)
    sandbox.prompt(project, PROMPT)
    assert "parcel" in str(stored())
    sandbox.run("ctxroute", "index", cwd=project)
    with open(launch.log_path(), "a") as log:
        log.write(f'  File "{project}/ctxroute/quince.py", line 1, in f\n  File "/x/ctxroute/hook.py", line 7, in f\n')
        log.write(f"KeyError: {PROMPT} {ANSWER_LINE}\nQuinceError: {token}\n")
    sandbox.run("ctxroute", "diagnostic", "-o", "../report.json", cwd=project, env={"CTXROUTE_NOTE": token})
    text = (sandbox.home / "report.json").read_text()
    assert not [word for word in ("quince", "parcel", "shipping", str(sandbox.root)) if word in text.lower()]
    report = json.loads(text)
    assert report["log"]["last_frames"] == ["ctxroute/hook.py:7"]
    assert report["daemon"]["projects"][0]["files"]
