import pytest

from support.claude import Claude


@pytest.fixture
def claude(sandbox):
    return Claude(sandbox)
