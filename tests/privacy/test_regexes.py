"""Python 3.11.0 to 3.11.4 mis-match a possessive repeat of a group. An atomic group around a plain repeat is right."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+")


def strings(path):
    nodes = ast.walk(ast.parse(path.read_text()))
    return [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]


@pytest.mark.parametrize("folder", ["client", "daemon"])
def test_no_group_is_repeated_possessively(folder):
    paths = list((ROOT / folder).rglob("*.py"))
    assert paths
    assert [(path.name, text) for path in paths for text in strings(path) if POSSESSIVE_GROUP.search(text)] == []
