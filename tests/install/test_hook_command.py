"""The installed command line, run through a real shell against a stand-in for the package."""

import shutil
import sys

import pytest

import ctxroute
from ctxroute.install import hooks

ECHO = "import sys\ndef main():\n    sys.stdout.write(sys.stdin.read())\n"


@pytest.fixture(params=["plain", 'it\'s a "dir" $HOME `id` \\n é\n#'], ids=["plain", "awkward"])
def site(request, sandbox, monkeypatch):
    folder = sandbox.write(sandbox.home / request.param, {"ctxroute/__init__.py": "", "ctxroute/hook.py": ECHO})
    (folder / "python").symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", str(folder / "python"))
    monkeypatch.setattr(ctxroute, "__file__", str(folder / "ctxroute/__init__.py"))
    return folder


def run(sandbox, **options):
    done = sandbox.run("/bin/sh", "-c", hooks.hook_command(), stdin="payload", check=False, **options)
    return done.returncode, done.stdout, done.stderr


def test_input_and_output_pass_through(sandbox, site):
    assert run(sandbox) == (0, "payload", "")
    assert hooks.is_ours(hooks.hook_command())
    assert hooks.is_live(hooks.hook_command())


@pytest.mark.parametrize("gone", ["python", "ctxroute"])
def test_a_removed_installation_is_silent(sandbox, site, gone):
    shutil.move(site / gone, sandbox.root / "moved")
    assert run(sandbox) == (0, "", "")
    assert not hooks.is_live(hooks.hook_command())


@pytest.mark.parametrize("source", ["", "def main(:", "def main(): raise SystemExit(2)", "def main(): 1 / 0"])
def test_a_broken_package_never_blocks_the_prompt(sandbox, site, source):
    (site / "ctxroute/hook.py").write_text(source)
    assert run(sandbox) == (0, "", "")


def test_neither_the_project_nor_the_environment_can_supply_the_code(sandbox, site):
    project = sandbox.write(sandbox.home / "project", {"ctxroute/__init__.py": "print('planted')"})
    assert run(sandbox, cwd=project, env={"PYTHONPATH": str(project), "PYTHONHOME": "/gone"}) == (0, "payload", "")


def test_nothing_but_the_hook_is_imported(sandbox, site):
    (site / "ctxroute/hook.py").write_text("import sys\ndef main():\n    print(*sys.modules)\n")
    bare = sandbox.run(sys.executable, "-I", "-S", "-c", "import sys; print(*sys.modules)").stdout
    assert set(run(sandbox)[1].split()) - set(bare.split()) == {"ctxroute", "ctxroute.hook"}
