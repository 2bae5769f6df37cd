import random
from pathlib import Path

import pytest

from ctxroute.repo.file_types import LANGUAGE_NAMES, file_type
from ctxrouted.index.syntax.extract import extract
from ctxrouted.index.syntax.languages import LANGUAGES
from syntax import expected_applications, expected_syntax

EXPECTED = expected_syntax.EXPECTED | expected_applications.EXPECTED
SAMPLES = Path(__file__).parent.parent / "samples"


def row(symbol):
    name = f"{symbol.owner}.{symbol.name}" if symbol.owner else symbol.name
    return f"{symbol.kind} {symbol.start} {symbol.line} {symbol.body} {symbol.end} {symbol.parent} {name}"


def test_every_language_has_a_sample():
    assert {file_type(name).language for name in EXPECTED} == set(LANGUAGES) - {"notebook"}
    assert set(LANGUAGE_NAMES) == set(LANGUAGES)


@pytest.mark.parametrize("name", EXPECTED)
def test_sample(name):
    syntax, expected = extract((SAMPLES / name).read_bytes(), file_type(name).language), EXPECTED[name]
    assert list(map(row, syntax.symbols)) == [
        " ".join(line.split()) for line in expected["symbols"].strip().split("\n")
    ]
    assert {f"{word}:{line}" for word, line in syntax.references} == set(expected["references"].split())
    assert syntax.imports == expected["imports"]
    assert syntax.comments == expected["comments"]


def garble(text, rng):
    for _ in range(rng.randint(1, 4)):
        left, right = sorted(rng.choices(range(len(text) + 1), k=2))
        noise = rng.choice([*"{}()[]<>\"'`#\\\n\té\0\f\u2028", "/*", "*/", '"""', "\n\n"])
        text = rng.choice(
            [
                text[:right],
                text[left:],
                text[:left] + text[right:],
                text[:right] + text[left:],
                text[:left] + noise + text[left:],
                text[:left] + text[left:right].replace("\n", " ") + text[right:],
            ]
        )
    return text


def assert_sound(text, language):
    syntax, count = extract(text.encode(), language), text.removesuffix("\n").count("\n") + 1
    symbols = syntax.symbols
    assert symbols == sorted(symbols, key=lambda symbol: (symbol.start, -symbol.end))
    for index, symbol in enumerate(symbols):
        assert symbol.name and "\n" not in symbol.name
        assert 1 <= symbol.start <= symbol.line <= symbol.body <= symbol.end <= count
        assert -1 <= symbol.parent < index
        if symbol.parent >= 0:
            assert symbols[symbol.parent].start <= symbol.start and symbol.end <= symbols[symbol.parent].end
        for earlier in symbols[:index]:
            assert earlier.end <= symbol.start or symbol.end <= earlier.end
    assert all(name and 1 <= line <= count for name, line in syntax.references)
    assert all(1 <= first <= last <= count for first, last in syntax.comments)
    assert all(syntax.imports)


@pytest.mark.parametrize("name", EXPECTED)
def test_garbled_samples_give_nested_symbols_in_range(name):
    text, rng = (SAMPLES / name).read_text(), random.Random(name)
    for _ in range(200):
        assert_sound(garble(text, rng), file_type(name).language)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("text", ["", "\n", "x = " + "f(" * 2000 + ")" * 2000], ids=["empty", "blank", "deep"])
def test_extreme_files(language, text):
    assert_sound(text, language)
