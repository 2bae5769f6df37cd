import json
import sys

from ctxroute import __version__
from ctxroute.control import daemon
from support.shop import SHOP


def test_init_route_search_status_uninstall(sandbox):
    root = sandbox.repository(SHOP)

    def ctxroute(*arguments, **options):
        return sandbox.run("ctxroute", *arguments, cwd=root / "shop", **options).stdout

    assert f"Indexed {root}: {len(SHOP)} files" in ctxroute("init")
    assert ctxroute("route", "-", stdin="fix shipping_cost") == sandbox.prompt(root, "fix shipping_cost") + "\n"
    assert ctxroute("route", "thanks") == ""
    (result,) = json.loads(ctxroute("search", "--json", "--limit", "1", "shipping_cost"))["results"]
    assert (result["path"], result["spans"][0]) == ("shop/pricing.py", {"start": 7, "end": 9})
    assert str(sandbox.claude / "settings.json") in ctxroute("status")
    ctxroute("uninstall")
    assert not (sandbox.claude / "settings.json").exists()
    assert not daemon.is_answering()


def test_init_outside_a_project_indexes_nothing(sandbox):
    downloads = sandbox.write(sandbox.home / "Downloads", {"a.txt": "x"})
    for folder in (sandbox.home, downloads):
        assert "Indexed" not in sandbox.run("ctxroute", "init", cwd=folder).stdout
    assert daemon.call("/status")["projects"] == []


def test_mistakes_get_a_message(sandbox):
    sandbox.write(sandbox.claude, {"settings.json": '{\n"a": 1,,\n}'})
    cases = {("init",): "line 2", ("route", "x"): "not in a project", ("index", "missing"): "does not exist"}
    for arguments, message in cases.items():
        done = sandbox.run("ctxroute", *arguments, check=False)
        assert done.returncode and message in done.stderr and "Traceback" not in done.stderr


def test_version(sandbox):
    assert sandbox.run(sys.executable, "-m", "ctxroute", "version").stdout == f"ctxroute {__version__}\n"
