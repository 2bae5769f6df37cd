"""The service files, and working with a service manager. Only stand-ins for the managers are ever run."""

import os
import plistlib
import shutil
import signal
import sys
from pathlib import Path

import psutil
import pytest

from ctxroute import transport
from ctxroute.config import switches
from ctxroute.control import daemon, lock, service
from support.claude_project import FILES, PROMPT
from support.sandbox import eventually

ODD = 'a b%h$HOME"\\&<é'

# Like the real ones, it starts the daemon with nothing but what the installed file says.
STAND_IN = """\
import os, plistlib, shlex, subprocess, sys
from pathlib import Path
from ctxroute.control import lock

home, words = Path.home(), set(sys.argv)
with open(home / "calls", "a") as calls:
    print(*sys.argv[1:], file=calls)
if (home / "broken").exists():
    sys.exit("Failed to connect to bus")
if words & {"stop", "restart", "disable", "kill", "kickstart", "bootout"} and (pid := lock.holder()):
    lock.end(pid)
if "restart" in words:
    lines = (home / ".config/systemd/user/ctxrouted.service").read_text().splitlines()
    unit = dict(line.split("=", 1) for line in lines if "=" in line)
    command, env = shlex.split(unit["ExecStart"]), dict(each.split("=", 1) for each in shlex.split(unit["Environment"]))
elif words & {"kickstart", "bootstrap"}:
    agent = plistlib.loads((home / "Library/LaunchAgents/ctxrouted.plist").read_bytes())
    command, env = agent["ProgramArguments"], agent["EnvironmentVariables"]
else:
    sys.exit()
subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True)
"""


@pytest.fixture(autouse=True)
def managers(sandbox, monkeypatch):
    folder = sandbox.root / "managers"
    for name in ("systemctl", "launchctl"):
        (sandbox.write(folder, {name: f"#!{sys.executable}\n{STAND_IN}"}) / name).chmod(0o755)
    sandbox.env["PATH"] = f"{folder}:{sandbox.env['PATH']}"
    monkeypatch.setenv("PATH", sandbox.env["PATH"])


def calls(sandbox):
    return (sandbox.home / "calls").read_text()


def is_supervised():
    return "--supervised" in psutil.Process(daemon.call("/health")["pid"]).cmdline()


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")
def test_systemd_accepts_the_unit(sandbox, monkeypatch):
    python = sandbox.home / "my 100% $tools"
    python.symlink_to(sys.executable)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(python))
        patch.setenv("CTXROUTE_HOME", f"{sandbox.home}/{ODD}")
        unit = sandbox.write(sandbox.home, {"ctxrouted.service": service.manager().render()}) / "ctxrouted.service"
    assert "a b%%h$HOME\\x22\\x5c&<é" in unit.read_text()
    assert "ctxrouted.service" not in sandbox.run("systemd-analyze", "verify", "--man=no", unit).stderr


def test_the_agent_holds_the_paths_and_no_key(sandbox, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setenv("CTXROUTE_HOME", f"{sandbox.home}/{ODD}")
        patch.setenv("ANTHROPIC_API_KEY", "not-a-real-key")
        text = service.manager().render()
    agent = plistlib.loads(text)
    assert agent["ProgramArguments"][0] == sys.executable
    assert agent["EnvironmentVariables"]["CTXROUTE_HOME"] == f"{sandbox.home}/{ODD}"
    assert agent["KeepAlive"] == {"SuccessfulExit": False}
    assert agent["Nice"] > 0
    assert b"not-a-real-key" not in text


def test_launchd_is_asked_in_its_own_words(sandbox, monkeypatch):
    monkeypatch.setattr(service, "manager", service._launchd)
    path = service.install()
    assert service.is_installed()
    daemon.stop()
    switches.stopped().set(False)
    assert service.hand_over()
    eventually(daemon.is_answering)
    assert is_supervised()
    assert service.uninstall()
    assert not path.exists()
    assert lock.holder() is None
    assert [line.split()[0] for line in calls(sandbox).splitlines()] == "bootstrap kill kill kickstart bootout".split()


@pytest.mark.skipif(sys.platform == "darwin", reason="speaks to systemd")
class TestUnderSystemd:
    def test_start_stop_and_revival_go_through_the_manager(self, sandbox):
        project = sandbox.repository(FILES)
        daemon.start()
        sandbox.run("ctxrouted", "service", "install")
        assert is_supervised()

        (sandbox.home / "calls").unlink()
        assert "Stopped" in sandbox.run("ctxrouted", "stop").stdout
        sandbox.run("ctxrouted", "start")
        assert calls(sandbox) == "--user stop ctxrouted.service\n--user restart ctxrouted.service\n"

        os.kill(lock.holder(), signal.SIGTERM)
        eventually(lambda: not lock.holder())
        sandbox.prompt(project, PROMPT)
        eventually(daemon.is_answering)
        assert is_supervised()

        sandbox.run("ctxrouted", "service", "uninstall")
        assert lock.holder() is None
        assert not service.manager().path.exists()

    def test_an_upgrade_ends_with_one_new_daemon(self, sandbox, monkeypatch):
        service.install()
        old = lock.holder()
        with monkeypatch.context() as patch:
            patch.setattr(transport, "__version__", "999.0")
            assert transport.exchange("GET", "/health", b"", 5)[0] == transport.OUTDATED
        daemon.start()
        assert lock.holder() != old
        assert is_supervised()
        assert calls(sandbox).count("restart") == 2

    def test_a_failing_manager_costs_only_the_service(self, sandbox):
        service.install()
        daemon.stop()
        (sandbox.home / "broken").touch()
        daemon.start()
        assert not is_supervised()
        done = sandbox.run("ctxrouted", "service", "install", check=False)
        assert done.returncode == 1
        assert "Failed to connect to bus" in done.stderr
        assert not service.manager().path.exists()

    def test_another_state_folder_leaves_the_service_alone(self, sandbox, monkeypatch):
        path = service.manager().path
        sandbox.write(path.parent, {path.name: service.manager().render()})
        assert service.is_installed()
        with monkeypatch.context() as patch:
            patch.setenv("CTXROUTE_HOME", str(Path.home() / "other"))
            assert not service.is_installed()
