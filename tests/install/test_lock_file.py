import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
LINES = [line.partition("#")[0].strip() for line in (ROOT / "requirements.lock").read_text().splitlines()]
PINS = [Requirement(line) for line in LINES if line]


def is_locked(requirement):
    versions = [next(iter(pin.specifier)).version for pin in PINS if pin.name == canonicalize_name(requirement.name)]
    return any(version in requirement.specifier for version in versions)


def test_the_lock_file_covers_pyproject():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wanted = project["project"]["dependencies"] + project["dependency-groups"]["dev"]
    assert [line for line in wanted if not is_locked(Requirement(line))] == [], "run scripts/lock"


def test_the_lock_file_holds_only_exact_versions():
    assert [pin for pin in PINS if pin.url or [clause.operator for clause in pin.specifier] != ["=="]] == []
    assert "://" not in (ROOT / "requirements.lock").read_text()
