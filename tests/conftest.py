import os
import uuid
from contextlib import contextmanager

import pytest
from hypothesis import HealthCheck, settings

from memory import EntityMemory

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

POSTGRES = "ENTITY_MEMORY_TEST_POSTGRES"


@pytest.fixture
def memory():
    with EntityMemory(":memory:", user="ana") as opened:
        yield opened


@contextmanager
def _own_schema():
    url = os.environ.get(POSTGRES)
    if not url:
        pytest.skip(f"no PostgreSQL server: set {POSTGRES} to the URL of one")
    import psycopg

    schema = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {schema}")
    yield f"{url}{'&' if '?' in url else '?'}options=-csearch_path%3D{schema}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"DROP SCHEMA {schema} CASCADE")


@pytest.fixture
def postgres():
    """The URL of an empty schema."""
    with _own_schema() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def db(request, tmp_path):
    """Each back end in turn."""
    if request.param == "sqlite":
        return str(tmp_path / "memory.db")
    return request.getfixturevalue("postgres")
