import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from ctxroute import locations, transport
from ctxroute.agents.events import Place
from ctxroute.control import daemon, launch, lock
from ctxrouted.server import start
from support.sandbox import eventually
from support.shop import SHOP


def pid():
    return daemon.call("/health")["pid"]


def starts():
    return launch.log_path().read_text().count("listens on")


def has_ended(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


def test_start_status_restart_stop(sandbox):
    assert sandbox.run("ctxrouted", "status", check=False).returncode == 1
    root = sandbox.indexed(SHOP)
    sandbox.prompt(root, "fix apply_discount")
    path = Path(sandbox.run("ctxroute", "socket").stdout.strip())
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    report = json.loads(sandbox.run("ctxrouted", "status", "--json").stdout)
    assert report["memory_mb"] > 0 and report["latency_ms"]["p50"] > 0
    (project,) = report["projects"]
    assert (project["files"], project["state"]) == (len(SHOP), "current")
    assert project["off"] == {"vectors": 'the model is set to "none"'}

    sandbox.run("ctxrouted", "restart")
    sandbox.run("ctxroute", "index", cwd=root)
    assert pid() != report["pid"]
    assert daemon.call("/status")["projects"][0]["parsed_files"] == 0

    processes = [psutil.Process(pid()), *psutil.Process(pid()).children()]
    assert len(processes) == 2
    sandbox.run("ctxrouted", "stop")
    eventually(lambda: all(map(has_ended, processes)))
    assert not path.exists()
    assert "stopped" in sandbox.run("ctxrouted", "logs").stdout


def test_racing_hooks_start_one_daemon(sandbox):
    payload = sandbox.payload("SessionStart.startup", sandbox.repository(SHOP))
    with ThreadPoolExecutor(20) as pool:
        list(pool.map(sandbox.hook, [payload] * 20))
    eventually(daemon.is_answering)
    assert starts() == 1
    assert len(daemon.call("/status")["projects"]) == 1


def test_hooks_back_off_from_a_daemon_that_keeps_failing(monkeypatch):
    spawned, now = [], time.time()
    monkeypatch.setattr(launch, "spawn", spawned.append)
    for _ in range(3):
        launch.revive(None)
    assert len(spawned) == 1
    for waited, expected in [(6, 2), (6, 2), (11, 3), (11, 3), (21, 4)]:
        os.utime(launch.runtime_folder() / "attempts", (now - waited, now - waited))
        launch.revive(None)
        assert len(spawned) == expected


def test_killed_daemon_leaves_no_worker_and_is_brought_back(sandbox):
    root = sandbox.indexed(SHOP)
    (worker,) = psutil.Process(pid()).children()
    os.kill(pid(), signal.SIGKILL)
    eventually(lambda: has_ended(worker))
    eventually(lambda: "def apply_discount" in sandbox.prompt(root, "fix apply_discount"))


def test_hung_daemon_is_replaced(sandbox, monkeypatch):
    sandbox.run("ctxrouted", "start")
    hung = psutil.Process(pid())
    hung.suspend()
    monkeypatch.setattr(start, "HUNG_SECONDS", 0.5)
    monkeypatch.setattr(lock, "QUIT_SECONDS", 0.5)
    with start._take_over():
        eventually(lambda: has_ended(hung))


def test_process_id_left_in_the_lock_file_is_not_signalled(sandbox):
    with subprocess.Popen(["sleep", "30"]) as stranger:
        (launch.runtime_folder() / "daemon.lock").write_text(f"{stranger.pid}\n")
        sandbox.run("ctxrouted", "stop")
        sandbox.run("ctxrouted", "start")
        assert stranger.poll() is None
        stranger.kill()


def test_newer_client_replaces_the_daemon_and_an_older_one_does_not(sandbox, monkeypatch):
    sandbox.run("ctxrouted", "start")
    old = pid()
    with monkeypatch.context() as patch:
        patch.setattr(transport, "__version__", "0.0.9")
        assert pid() == old
        patch.setattr(transport, "__version__", "99.0.0")
        assert transport.exchange("GET", "/health", b"", 5)[0] == transport.OUTDATED
    sandbox.hook(sandbox.payload("SessionStart.startup", sandbox.home))
    eventually(daemon.is_answering)
    assert pid() != old and starts() == 2


def test_idle_project_is_unloaded(sandbox, engine):
    engine.open(root := sandbox.repository(SHOP), Place.nowhere(root)).wait_until_complete(30)
    engine.tidy()
    assert len(engine.loaded()) == 1
    sandbox.write(sandbox.home, {".config/ctxroute/config.toml": "idle_minutes = 0.00001"})
    engine.tidy()
    assert engine.loaded() == []


@pytest.mark.parametrize("trouble", ["long path", "open folder", "bind refused"])
def test_socket_moves_when_its_folder_will_not_do(sandbox, monkeypatch, trouble):
    if trouble == "long path":
        sandbox.env["XDG_RUNTIME_DIR"] = str(sandbox.root / ("x" * 200))
        monkeypatch.setenv("XDG_RUNTIME_DIR", sandbox.env["XDG_RUNTIME_DIR"])
    elif trouble == "open folder":
        launch.runtime_folder().chmod(0o777)
    else:
        (launch.runtime_folder() / locations.SOCKET_NAME).mkdir()
    root = sandbox.indexed(SHOP)
    assert sandbox.run("ctxroute", "socket").stdout.startswith("/tmp/ctxroute-")
    assert "def apply_discount" in sandbox.prompt(root, "fix apply_discount")


def test_windows_gets_a_pointer_to_wsl(sandbox):
    code = "import sys, click; sys.platform = 'win32'; sys.modules['fcntl'] = sys.modules['posix'] = None\n"
    for program in ("ctxroute", "ctxrouted"):
        done = sandbox.run(sys.executable, "-c", f"{code}from {program}.cli import main; main()", "init", check=False)
        assert done.returncode == 1 and "WSL" in done.stderr and "Traceback" not in done.stderr
