"""Rules of the layout that the imports do not show."""

import re
from pathlib import Path

import pytest

import ctxrouted
from ctxrouted.memory.schema import TABLES

PACKAGE = Path(ctxrouted.__file__).parent


def files_with(pattern, folder=""):
    paths = (PACKAGE / folder).rglob("*.py")
    return [str(path.relative_to(PACKAGE)) for path in paths if re.search(pattern, path.read_text())]


@pytest.mark.parametrize("table", TABLES)
def test_each_table_has_one_owner(table):
    (owner,) = files_with(rf"\b(FROM|INTO|UPDATE) {table}\b")
    assert owner.startswith("memory/")


@pytest.mark.parametrize("folder", ["handlers", "server", "reports"])
def test_the_view_is_the_only_way_to_the_index(folder):
    assert [path for path in files_with(r"\.(snapshot|builder)\b", folder) if "benchmark/" not in path] == []
