"""Imports that only a manifest explains."""

import pytest

from support.sandbox import eventually

TSCONFIG = """{
  // Aliases, as "@ui/*".
  "compilerOptions": {"baseUrl": "src", "paths": {"@ui/*": ["gone/*", "widgets/*"], "cfg": ["../cfg.ts"],},},
}"""
FILES = {
    "web/tsconfig.app.json": TSCONFIG,
    "web/cfg.ts": "",
    "web/src/widgets/button.tsx": "",
    "web/src/state/cart.ts": "",
    "other/tsconfig.json": "{ broken",
    "shared/money/package.json": '{"name": "@acme/cash", "exports": {".": {"import": "./dist/main.js"}}}',
    "shared/money/src/main.ts": "",
    "shared/money/src/round.ts": "",
    "examples/react/package.json": '{"name": "react"}',
    "examples/react/index.js": "",
    "backend/go.mod": "module shop\n",
    "backend/internal/tax/tax.go": "package tax\n",
    "rust/engine/Cargo.toml": '[package]\nname = "shop-core"\n',
    "rust/engine/src/lib.rs": "",
    "rust/engine/src/tax.rs": "",
    "lib/shop/line_item.ex": "",
}


def uses(harness, root, path):
    view = harness.loaded(root).view()
    return {file.path for file in view.files().values() if view.file(path) in view.dependents(file)}


def test_imports(harness, sandbox):
    cases = {
        "web/src/a.ts": ('import "@ui/button";', {"web/src/widgets/button.tsx"}),
        "web/src/b.ts": ('import "state/cart"; import "cfg";', {"web/src/state/cart.ts", "web/cfg.ts"}),
        "other/c.ts": ('import "@ui/button"; import "react";', set()),
        "other/d.ts": ('import "@acme/cash";', {"shared/money/src/main.ts"}),
        "other/e.ts": ('import "@acme/cash/round";', {"shared/money/src/round.ts"}),
        "tools/f.go": ('package f\nimport "shop/internal/tax"\n', {"backend/internal/tax/tax.go"}),
        "rust/cli/g.rs": ("use shop_core::tax::Rate;", {"rust/engine/src/tax.rs"}),
        "rust/cli/h.rs": ("use shop_core::Engine;", {"rust/engine/src/lib.rs"}),
        "lib/i.ex": ("alias Shop.LineItem", {"lib/shop/line_item.ex"}),
    }
    root = sandbox.repository(FILES | {path: text for path, (text, _) in cases.items()})
    assert {path: uses(harness, root, path) for path in cases} == {path: used for path, (_, used) in cases.items()}


def test_an_edited_manifest_counts_at_once(harness, sandbox):
    root = sandbox.repository(FILES | {"web/src/a.ts": 'import "@kit/button";'})
    assert uses(harness, root, "web/src/a.ts") == set()
    sandbox.write(root, {"web/tsconfig.app.json": TSCONFIG.replace("@ui", "@kit")})
    eventually(lambda: uses(harness, root, "web/src/a.ts") == {"web/src/widgets/button.tsx"})


@pytest.mark.parametrize(
    "text", ["[]", '{"name": 3}', '{"name": "a", "imports": {"#a": 1}}', '{"compilerOptions": {"paths": {"a": 1}}}']
)
def test_an_odd_manifest_costs_no_graph(harness, sandbox, text):
    root = sandbox.repository({"package.json": text, "tsconfig.json": text, "a.ts": 'import "./b";', "b.ts": ""})
    assert uses(harness, root, "a.ts") == {"b.ts"}
