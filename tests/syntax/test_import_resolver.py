import time

import pytest

from ctxroute.repo.file_types import file_type
from ctxrouted.index.syntax.imports import Resolver

PATHS = """
src/shop/__init__.py src/shop/cart.py src/shop/cart.pyi src/shop/io/__init__.py src/shop/io/json.py src/shop/io/yaml.py
scripts/common.py tools/deep/redis.py daemon/served/__init__.py one/app/models.py two/app/models.py
web/src/main.ts web/src/util.ts web/src/util.js web/src/ui/index.tsx web/src/App.vue web/src/a.css web/src/lib/stripe.ts
web/src/api/firebase/auth.ts web/src/user.service.ts packages/shared/src/index.ts examples/react/src/index.js
gin.go gin_test.go render/html.go render/json.go render/json_test.go errors/errors.go codec/json/api.go
crates/my-core/src/lib.rs crates/my-core/src/net/mod.rs crates/my-core/src/net/tcp.rs
crates/my-core/src/net/tcp/split.rs crates/my-core/src/net/time.rs
crates/my-core/src/time.rs crates/my-core/tests/support/mod.rs
core/src/main/java/com/shop/Cart.java core/src/main/java/com/shop/tax/Rate.java core/src/main/java/com/shop/tax/Vat.kt
include/geo/shape.h native/ring.h native/ring.c native/compat/time.h
lib/shop.rb lib/shop/json.rb spec/spec_helper.rb app/Models/User.php app/helpers.php
src/Shop.Billing/Ledger.cs Sources/Audio/Player.swift src/Shop/Token.hs bin/lib/log.sh
"""
RESOLVER = Resolver(PATHS.split())
CRATE = "crates/my-core/src"
JAVA = "core/src/main/java/com/shop"


@pytest.mark.parametrize(
    ("importer", "spec", "files"),
    [
        ("tests/a.py", "shop.cart.Cart", "src/shop/cart.py"),
        ("tests/a.py", "shop.VERSION", "src/shop/__init__.py"),
        ("tests/a.py", "served", "daemon/served/__init__.py"),
        ("src/shop/io/json.py", "..cart.Cart", "src/shop/cart.py"),
        ("src/shop/io/json.py", ".yaml", "src/shop/io/yaml.py"),
        ("src/shop/io/json.py", ".load", "src/shop/io/__init__.py"),
        ("src/shop/io/json.py", ".", "src/shop/io/__init__.py"),
        ("scripts/run.py", "common.main", "scripts/common.py"),
        ("two/tests/a.py", "app.models.User", "two/app/models.py"),
        ("web/src/main.ts", "./util", "web/src/util.ts"),
        ("web/src/ui/index.tsx", "../main.js", "web/src/main.ts"),
        ("web/src/main.ts", "./ui", "web/src/ui/index.tsx"),
        ("web/src/ui/Menu.tsx", ".", "web/src/ui/index.tsx"),
        ("web/src/main.ts", "./a.css?inline", "web/src/a.css"),
        ("web/src/main.ts", "./user.service", "web/src/user.service.ts"),
        ("web/tests/a.ts", "@/App.vue", "web/src/App.vue"),
        ("web/src/ui/index.tsx", "~/lib/stripe", "web/src/lib/stripe.ts"),
        ("web/src/main.ts", "lib/stripe", "web/src/lib/stripe.ts"),
        ("web/src/main.ts", "@acme/shared", "packages/shared/src/index.ts"),
        ("gin.go", "github.com/gin-gonic/gin/render", "render/html.go render/json.go"),
        ("gin.go", "github.com/gin-gonic/gin/v2/codec/json", "codec/json/api.go"),
        ("gin.go", "myapp/errors", "errors/errors.go"),
        ("render/html.go", "github.com/gin-gonic/gin", "gin.go"),
        (f"{CRATE}/lib.rs", "self::net", f"{CRATE}/net/mod.rs"),
        (f"{CRATE}/net/tcp.rs", "self::split", f"{CRATE}/net/tcp/split.rs"),
        (f"{CRATE}/net/tcp.rs", "super::Socket", f"{CRATE}/net/mod.rs"),
        (f"{CRATE}/net/tcp.rs", "super::super::time::Instant", f"{CRATE}/time.rs"),
        (f"{CRATE}/net/tcp.rs", "crate::time::Instant", f"{CRATE}/time.rs"),
        (f"{CRATE}/net/tcp.rs", "crate::Error", f"{CRATE}/lib.rs"),
        ("crates/my-core/tests/smoke.rs", "self::support", "crates/my-core/tests/support/mod.rs"),
        ("crates/my-core/tests/smoke.rs", "my_core::net::tcp::Stream", f"{CRATE}/net/tcp.rs"),
        ("A.java", "com.shop.Cart.Line.of", f"{JAVA}/Cart.java"),
        ("A.java", "com.shop.tax", f"{JAVA}/tax/Rate.java {JAVA}/tax/Vat.kt"),
        ("A.kt", "com.shop.tax.Rate", f"{JAVA}/tax/Rate.java"),
        ("native/ring.c", "ring.h", "native/ring.h"),
        ("native/ring.c", "<geo/shape.h>", "include/geo/shape.h"),
        ("native/ring.c", "../include/geo/shape.h", "include/geo/shape.h"),
        ("spec/a_spec.rb", "shop/json", "lib/shop/json.rb"),
        ("spec/a_spec.rb", "spec_helper", "spec/spec_helper.rb"),
        ("lib/shop.rb", "./shop/json", "lib/shop/json.rb"),
        ("tests/A.php", "App\\Models\\User", "app/Models/User.php"),
        ("app/A.php", "./helpers.php", "app/helpers.php"),
        ("A.cs", "Shop.Billing", "src/Shop.Billing/Ledger.cs"),
        ("Tests/A.swift", "Audio", "Sources/Audio/Player.swift"),
        ("app/Main.hs", "Shop.Token", "src/Shop/Token.hs"),
        ("bin/deploy.sh", "./lib/log.sh", "bin/lib/log.sh"),
    ],
)
def test_resolves(importer, spec, files):
    assert RESOLVER.resolve(importer, spec, file_type(importer).language) == files.split()


@pytest.mark.parametrize(
    ("importer", "spec"),
    [
        ("src/shop/io/yaml.py", "json"),
        ("src/shop/io/json.py", "yaml.load"),
        ("src/shop/cart.py", "os.path"),
        ("src/shop/cart.py", "redis.Redis"),
        ("src/shop/cart.py", ".cart"),
        ("src/shop/cart.py", "......cart"),
        ("web/src/lib/pay.ts", "stripe"),
        ("web/src/main.ts", "firebase/auth"),
        ("web/src/main.ts", "react"),
        ("web/src/main.ts", "util"),
        ("web/src/main.ts", "../../../gin.go"),
        ("gin.go", "errors"),
        ("gin.go", "encoding/json"),
        ("gin.go", "github.com/pkg/errors"),
        ("render/html.go", "github.com/stretchr/testify/assert"),
        (f"{CRATE}/lib.rs", "std::time::Instant"),
        (f"{CRATE}/lib.rs", "time::Date"),
        (f"{CRATE}/net/tcp.rs", "self::other"),
        ("A.java", "org.other.Cart"),
        ("native/compat/a.c", "<time.h>"),
        ("lib/shop/yaml.rb", "json"),
    ],
)
def test_leaves_alone(importer, spec):
    assert RESOLVER.resolve(importer, spec, file_type(importer).language) == []


@pytest.mark.parametrize("importer", ["a.py", "a.ts", "a.go", "a.rs", "a.c", "a.php", "a.java", "a.cs"])
@pytest.mark.parametrize("spec", ["", "/", "/etc/passwd", "..", "<>", "@", "::", "\\", "crate", "self", "a//b", "v2"])
def test_odd_specs_give_only_project_files(importer, spec):
    assert set(RESOLVER.resolve(importer, spec, file_type(importer).language)) <= set(PATHS.split())


def test_a_package_is_capped():
    resolver = Resolver(f"big/f{number}.go" for number in range(100))
    assert len(resolver.resolve("main.go", "example.com/app/big", "go")) == 20


def test_many_modules_of_one_name_stay_fast():
    count = 5000
    resolver = Resolver(f"service{number}/app/utils.py" for number in range(count))
    started = time.process_time()
    for number in range(count):
        assert resolver.resolve(f"service{number}/a.py", f"app.utils.f{number}", "python") == [
            f"service{number}/app/utils.py"
        ]
    assert time.process_time() - started < 2
