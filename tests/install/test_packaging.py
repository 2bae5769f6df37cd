"""ctxroute works when installed outside the checkout, by each of the documented ways."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

import ctxroute
from support.claude_project import ANSWER_LINE, FILES, PROMPT
from support.sandbox import BIN

ROOT = Path(__file__).parents[2]

# How this machine reaches its package index. Read on import, before the sandbox clears the environment,
# and given to the installers alone.
INDEX_VARIABLES = re.compile(r"(UV|PIP|SSL_CERT)_.*|.*_(PROXY|CA_BUNDLE)", re.IGNORECASE)
INSTALLER_ENV = {
    "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache"),
    "XDG_CONFIG_HOME": os.environ.get("XDG_CONFIG_HOME") or str(Path.home() / ".config"),
    **{name: value for name, value in os.environ.items() if INDEX_VARIABLES.fullmatch(name)},
}


@pytest.fixture
def checkout(sandbox):
    """A repository of the working tree's files, so that changes are tested before they are committed."""
    copy = sandbox.home / "checkout"
    # The checkout may belong to another user, and the sandbox has none of the real user's git settings.
    listed = sandbox.git(ROOT, "-c", "safe.directory=*", "ls-files", "-zco", "--exclude-standard")
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    return sandbox.repository({}, name=copy.name)


def uv(sandbox, *arguments):
    sandbox.run(BIN / "uv", *arguments, "--quiet", env=INSTALLER_ENV)


def built_wheel(sandbox, checkout):
    uv(sandbox, "build", "--wheel", "--python", sys.executable, "--out-dir", sandbox.root / "dist", checkout)
    return next((sandbox.root / "dist").glob("*.whl"))


def git_url(sandbox, checkout):
    return f"git+{checkout.as_uri()}"


def assert_routes(sandbox, command, venv):
    project = sandbox.repository(FILES)
    # Nothing may be borrowed from the development environment.
    sandbox.env["PATH"] = sandbox.env["PATH"].removeprefix(f"{BIN}:")
    sandbox.run(command, "init", cwd=project)
    settings = json.loads((sandbox.claude / "settings.json").read_text())
    hook = settings["hooks"]["UserPromptSubmit"][0]["hooks"][0]["command"]
    assert hook.count(str(venv)) == 3

    payload = json.dumps(sandbox.payload("UserPromptSubmit", project, prompt=PROMPT))
    reply = json.loads(sandbox.run("/bin/sh", "-c", hook, cwd=project, stdin=payload).stdout)
    assert ANSWER_LINE in reply["hookSpecificOutput"]["additionalContext"]
    assert ctxroute.__version__ in sandbox.run(venv / "bin/python", "-m", "ctxroute", "version").stdout
    sandbox.run(venv / "bin/ctxrouted", "stop")


@pytest.mark.parametrize("source", [built_wheel, git_url])
def test_installed_with_uv(sandbox, checkout, source):
    venv = sandbox.home / "my tools"
    uv(sandbox, "venv", "--python", sys.executable, venv)
    lock = checkout / "requirements.lock"
    uv(sandbox, "pip", "install", "--python", venv, "--constraints", lock, source(sandbox, checkout))
    shutil.rmtree(checkout)
    assert_routes(sandbox, venv / "bin/ctxroute", venv)


def test_installed_and_upgraded_with_the_script(sandbox, checkout):
    venv = sandbox.home / ".local/share/ctxroute/venv"
    assert "not on your PATH" in sandbox.run(checkout / "scripts/install", env=INSTALLER_ENV).stderr
    assert not (venv / "bin/pytest").exists()

    sandbox.write(checkout, {"client/ctxroute/added_later.py": ""})
    on_path = {**INSTALLER_ENV, "PATH": f"{sandbox.home}/.local/bin:{sandbox.env['PATH']}"}
    assert "not on your PATH" not in sandbox.run(checkout / "scripts/install", env=on_path).stderr
    assert list(venv.glob("lib/*/site-packages/ctxroute/__pycache__/added_later.*.pyc"))
    shutil.rmtree(checkout)
    assert_routes(sandbox, sandbox.home / ".local/bin/ctxroute", venv)


@pytest.mark.parametrize(
    ("failing_code", "advice"), [("version_info", "3.11 or newer"), ("ensurepip", "apt install python3-venv")]
)
def test_the_script_explains_an_unfit_python(sandbox, failing_code, advice):
    python = (
        sandbox.write(sandbox.home, {"python": f'#!/bin/sh\ncase "$*" in *{failing_code}*) exit 1; esac'}) / "python"
    )
    python.chmod(0o755)
    done = sandbox.run(ROOT / "scripts/install", env={"PYTHON": str(python)}, check=False)
    assert done.returncode == 1
    assert advice in done.stderr


def test_the_script_does_not_overwrite_another_program(sandbox):
    sandbox.write(sandbox.home, {".local/bin/ctxroute": "mine"})
    assert "Move it away" in sandbox.run(ROOT / "scripts/install", check=False).stderr
    assert (sandbox.home / ".local/bin/ctxroute").read_text() == "mine"
