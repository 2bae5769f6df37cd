import subprocess
import sys

import pytest

from ctxroute.repo.file_types import file_type
from ctxrouted.index.syntax.extract import extract


@pytest.mark.parametrize(
    ("path", "language"),
    [
        ("a/b.py", "python"),
        ("types.d.ts", "typescript"),
        ("App.jsx", "javascript"),
        ("include/a.h", "cpp"),
        ("app/Rakefile", "ruby"),
        ("lib/tasks/db.rake", "ruby"),
        ("chart.js/LICENSE", None),
        ("c", None),
        ("notes.md", None),
        ("", None),
    ],
)
def test_language_of(path, language):
    assert file_type(path).language == language


def test_only_extract_loads_tree_sitter():
    code = "import sys, ctxrouted.index.syntax.imports, ctxrouted.index.syntax.records; print(*sys.modules)"
    assert "tree_sitter" not in subprocess.check_output([sys.executable, "-c", code], text=True)


def test_an_annotation_at_the_end_of_a_kotlin_file_does_not_hang():
    code = "from ctxrouted.index.syntax.extract import extract; extract(b'val a = 1\\n@Single', 'kotlin')"
    subprocess.run([sys.executable, "-c", code], check=True, timeout=20)


@pytest.mark.parametrize(
    ("language", "source", "spans"),
    [
        ("python", "def a():\n    pass\ndef b(:\n    pass\ndef c():\n    pass\n", "a:1-2 b:3-4 c:5-6"),
        ("python", "# far\n\ndef a(): pass\n", "a:3-3"),
        ("python", "x = 1  # of x\ndef a(): pass\n", "x:1-1 a:2-2"),
        ("python", 'class A:\n    """Of A."""\n    def b(self): pass\n', "A:1-3 b:3-3"),
        ("python", "@a(\n    1,\n)  # why\n@b\ndef c(): pass\n", "c:1-5"),
        ("python", "def café(): pass\n", "café:1-1"),
        ("javascript", "function a() {} function b() {\nfunction c() {}\n}\n", "b:1-3 a:1-1 c:2-2"),
        ("javascript", "run(() => {\n  const local = 1;\n});\n", ""),
        ("javascript", "export default\nfunction a() {}\n", "a:1-2"),
        ("javascript", "export default () => {\n};\n", "default:1-2"),
        ("javascript", "const api = {\n  get() {},\n  put: () => {},\n};\n", "api:1-4 get:2-2 put:3-3"),
        ("javascript", "it.each([1])('n', () => {});\ntest.step2 = 1;\n", "n:1-1"),
        ("typescript", "function a(x: 1): 1;\nfunction a(x: 2): 2;\nfunction a(x) {\n}\n", "a:1-4"),
        ("typescript", "class A {\n  @In() b;\n  c() {}\n}\n", "A:1-4 c:3-3"),
        ("rust", "//! Of the file.\nfn a() {}\n", "a:2-2"),
        ("rust", "a! {\n  b! {\n    fn c() {}\n  }\n}\n", "c:3-3"),
        ("go", "package a\nfunc b() {\n}\nfunc c( {\n", "b:2-3"),
        ("cpp", "void a() {\n  Lock lock(mutex);\n}\n", "a:1-3"),
        ("cpp", "template <class T>\nT& Box<T>::get() {}\n", "get:1-2"),
        ("cpp", '#ifndef A_H\n#define A_H\nextern "C" {\nchar **a(void) {}\n}\n#endif\n', "a:4-4"),
        ("haskell", "main :: IO ()\nmain = do\n  go\n where\n  go x = x\n", "main:1-5 go:5-5"),
        ("haskell", "a 0 = 1\n-- else\na n = n\nb = 2\n", "a:1-3 b:4-4"),
        ("bash", "#!/bin/sh\na() { :; }\n", "a:2-2"),
    ],
)
def test_spans(language, source, spans):
    symbols = extract(source.encode(), language).symbols
    assert " ".join(f"{symbol.name}:{symbol.start}-{symbol.end}" for symbol in symbols) == spans


@pytest.mark.parametrize(
    ("language", "source", "comments"),
    [
        ("c", "int a; /* one\ntwo\nthree */ int b;\n", [(2, 2)]),
        ("c", "/* a */ /* b */\nint c; /* d */ /* e */\n", [(1, 1)]),
        ("python", 'a = """\n# text\n"""\n', []),
        ("ruby", "=begin\ntext\n=end\na = 1\n", [(1, 3)]),
    ],
)
def test_comments_are_whole_lines(language, source, comments):
    assert extract(source.encode(), language).comments == comments


@pytest.mark.parametrize(
    ("language", "source", "imports"),
    [
        ("python", "def a():\n    from .. import (b,  # why\n        c)\n", ["..b", "..c"]),
        ("rust", "pub use {a::b, // c, d\n ::e::f};\n", ["a::b", "e::f"]),
        ("scala", "import a.b._, c.D\n", ["a.b", "c.D"]),
        ("php", "<?php use function A\\b; use \\C\\D as E; include('f.php');", ["A\\b", "C\\D", "f.php"]),
        ("ruby", 'require "a/#{b}"\nrequire_relative "../c"\nautoload :D, "e/d"\n', ["../c", "e/d"]),
        ("bash", "source $HERE/a.sh\n", ["./a.sh"]),
    ],
)
def test_imports(language, source, imports):
    assert extract(source.encode(), language).imports == imports
