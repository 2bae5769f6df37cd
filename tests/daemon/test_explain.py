import json

from support.shop import SHOP


def test_scores_tiers_features_and_verdicts(sandbox):
    hidden = {
        ".env": "A=1",
        ".gitignore": "out.py",
        "out.py": "x",
        "yarn.lock": "x",
        "vault/a.py": "x",
        "blob.py": "\x7fELF\0",
    }
    sandbox.write(sandbox.claude, {"settings.json": '{"permissions": {"deny": ["Read(vault/**)"]}}'})
    root = sandbox.indexed(SHOP | hidden)

    def explain(path, prompt="fix shipping_cost"):
        return json.loads(sandbox.run("ctxroute", "explain", "--json", "--file", path, prompt, cwd=root).stdout)

    best = explain("shop/pricing.py")["files"][0]
    assert (best["path"], best["tier"]) == ("shop/pricing.py", "hot")
    assert best["score"] > 0.7 and best["reasons"][0]["effect"] > 0
    verdicts = {
        "shop/pricing.py": "its code is sent",
        ".env": "secrets",
        "out.py": "ignores it",
        "yarn.lock": "lock file",
        "vault/a.py": "Claude Code's settings forbids",
        "blob.py": "binary",
        "missing.py": "no such file",
        "../elsewhere.py": "outside the project",
        "docs/deploying.md": "not likely enough",
    }
    assert [path for path, words in verdicts.items() if words not in explain(path)["verdict"]] == []
    assert "too little connects it" in explain("shop/cart.py", "thanks")["verdict"]
    assert "attaches it" in explain("shop/cart.py", "@shop/cart.py total")["verdict"]
    assert "HOT   shop/pricing.py" in sandbox.run("ctxroute", "explain", "fix shipping_cost", cwd=root / "shop").stdout
