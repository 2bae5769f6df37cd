import json
import re

import click

from ctxroute.cli import main
from ctxrouted.cli import main as daemon_main
from ctxrouted.pack.budget import estimate_tokens
from support.shop import SHOP

MORE = {
    "shop/a.py": "from shop import b\n",
    "shop/b.py": "from shop import a, cart\n",
    'shop/we"ird.py': "from shop import a\n",
    "vault/keys.py": "from shop.pricing import apply_discount\n\n\ndef key():\n    apply_discount(1, None)\n",
}


def test_map_outline_and_graph(sandbox):
    sandbox.write(sandbox.claude, {"settings.json": '{"permissions": {"deny": ["Read(vault/**)"]}}'})
    root, outputs = sandbox.indexed(SHOP | MORE), []

    def ctxroute(*arguments):
        outputs.append(sandbox.run("ctxroute", *arguments, cwd=root / "shop").stdout)
        return outputs[-1]

    assert all(0 < estimate_tokens(ctxroute("map", "--tokens", tokens).strip()) <= tokens for tokens in (30, 100, 1000))
    assert ctxroute("map", "--tokens", "40", "renderInvoice").startswith("web/invoice.ts\n1\texport function")
    assert ctxroute("outline", "cart.py").splitlines()[:3] == [
        "shop/cart.py",
        "4\tclass Cart:",
        "5\t    def __init__(self):",
    ]
    assert ctxroute("graph", "deps", "pricing.py") == "used by  shop/cart.py\n"
    assert ctxroute("graph", "callers", "apply_discount").splitlines() == [
        "shop/cart.py:15  return apply_discount(amount, coupon)",
        "shop/cart.py:1  from shop.pricing import apply_discount",
    ]
    assert (
        ctxroute("graph", "path", "a.py", "pricing.py") == "shop/a.py -> shop/b.py -> shop/cart.py -> shop/pricing.py\n"
    )
    assert ctxroute("graph", "cycles") == "shop/a.py -> shop/b.py -> shop/a.py\n"
    assert json.loads(ctxroute("graph", "stats", "--json"))["tangles"] == 1
    assert ctxroute("graph", "rank").index("shop/pricing.py") < outputs[-1].index("web/invoice.ts")
    assert '"shop/we\\"ird.py" -> "shop/a.py";' in ctxroute("graph", "export")
    assert '["shop/we#34;ird.py"]' in ctxroute("graph", "export", "--format", "mermaid")
    assert "vault" not in "".join(outputs)
    for arguments in (
        ["outline", "vault/keys.py"],
        ["outline", "missing.py"],
        ["graph", "path", "shop/pricing.py", "shop/a.py"],
    ):
        done = sandbox.run("ctxroute", *arguments, cwd=root, check=False)
        assert done.returncode == 1 and done.stderr.startswith("Error: ")


def commands(group):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield from [] if command.hidden else [command]
        yield from commands(command) if isinstance(command, click.Group) else []


def test_every_command_has_help_with_an_example():
    found = [*commands(main), *commands(daemon_main)]
    assert len(found) > 40
    assert [command.name for command in found if not (command.help and re.match("Example", command.epilog or ""))] == []


def test_shell_completion(sandbox):
    environment = {"_CTXROUTE_COMPLETE": "bash_complete", "COMP_WORDS": "ctxroute graph c", "COMP_CWORD": "2"}
    assert sandbox.run("ctxroute", env=environment).stdout.split() == ["plain,callers", "plain,cycles"]
