"""Stack traces as each runtime prints them, from a machine with other paths."""

import pytest

from support.context import sent_lines
from support.shop import SHOP

LANGUAGES = {
    "python": (
        "app/{}.py",
        "def {}(x):\n    y = x.next\n    return y.value\n\n",
        'Traceback (most recent call last):\n  File "/srv/app/outer.py", line 7, in s1\n    return y.value\n'
        '  File "/srv/app/inner.py", line 83, in s20\n    return y.value\nAttributeError: no attribute',
    ),
    "node": (
        "app/{}.js",
        "function {}(x) {{\n  const y = x.next;\n  return y.value;\n}}\n",
        "TypeError: Cannot read properties of undefined\n    at s20 (/srv/app/inner.js:83:12)\n"
        "    at s1 (file:///srv/app/outer.js:7:3)\n    at Module._load (node:internal/modules/cjs/loader:1104:12)",
    ),
    "go": (
        "app/{}.go",
        "func {}(x *N) int {{\n\ty := x.next\n\treturn y.value\n}}\n",
        "panic: runtime error: nil pointer dereference\n\ngoroutine 1 [running]:\nmain.s20(0x0)\n"
        "\t/srv/app/inner.go:83 +0x1d\nmain.s1(0x0)\n\t/srv/app/outer.go:7 +0x25",
    ),
    "rust": (
        "src/{}.rs",
        "fn {}(x: N) -> i32 {{\n    let y = x.next;\n    y.unwrap().value\n}}\n",
        "thread 'main' panicked at src/inner.rs:83:7:\ncalled `Option::unwrap()` on a `None` value\nstack backtrace:\n"
        "   3: app::inner::s20\n             at ./src/inner.rs:83:7\n"
        "   4: app::outer::s1\n             at ./src/outer.rs:7:5",
    ),
    "java": (
        "src/main/java/app/{}.java",
        "int {}(N x) {{\n    N y = x.next;\n    return y.value;\n}}\n",
        'Exception in thread "main" java.lang.NullPointerException\n\tat app.inner.s20(inner.java:83)\n'
        "\tat app.outer.s1(outer.java:7)",
    ),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_innermost_frame_is_sent(sandbox, harness, language):
    path, function, trace = LANGUAGES[language]
    source = "".join(function.format(f"s{number}") for number in range(60))
    root = sandbox.repository(SHOP | {path.format(name): source for name in ("inner", "outer", "bystander")})
    assert (path.format("inner"), 83) in sent_lines(harness.context(root, trace))
    assert set(harness.ranked(root, trace)[:2]) == {path.format("inner"), path.format("outer")}
