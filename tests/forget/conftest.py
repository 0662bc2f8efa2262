import pytest

from memory import EntityMemory


@pytest.fixture
def kept(db):
    with EntityMemory(db, user="ana") as memory:
        yield memory
