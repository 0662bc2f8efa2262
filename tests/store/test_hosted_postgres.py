"""PostgreSQL as it is hosted: behind PgBouncer, with few rights, and with a small pool."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict

from memory import EntityMemory, ResourceError, Settings
from memory.store.postgres import POOL_SIZE
from tests.support import Capitals, names, only, wait_until

QUICK = Settings(embeddings=False)
POOLER = """
[databases]
pooled = host={host} port={port} dbname={dbname} user={user} {password} connect_query='{path}'
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {listen}
unix_socket_dir =
auth_type = any
pool_mode = transaction
server_round_robin = 1
; Each transaction gets a clean session, so whatever relies on one fails.
server_reset_query_always = 1
server_reset_query = DEALLOCATE ALL; SELECT pg_advisory_unlock_all()
"""


def schema_of(url):
    return conninfo_to_dict(url)["options"].rpartition("=")[2]


@pytest.fixture
def pooled(postgres):
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if program is None:
        pytest.skip("PgBouncer is not installed")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    parts = {"port": 5432, **conninfo_to_dict(postgres), "listen": port}
    parts["password"] = f"password={parts['password']}" if "password" in parts else ""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        config = Path(folder, "pgbouncer.ini")
        config.write_text(POOLER.format(**parts, path=f"SET search_path = {schema_of(postgres)}"))
        user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        with subprocess.Popen([program, "-q", config], user=user) as pooler:
            try:
                wait_until(lambda: pooler.poll() is not None or is_listening(port))
                yield f"postgresql://anybody@127.0.0.1:{port}/pooled"
            finally:
                pooler.kill()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def limited(postgres):
    """The URL for a role that may use the schema's tables, but create none."""
    role, schema = f"role_{uuid.uuid4().hex}", schema_of(postgres)
    with psycopg.connect(postgres, autocommit=True) as owner:
        owner.execute(f"CREATE ROLE {role} LOGIN PASSWORD 'sesame'")
        owner.execute(f"GRANT USAGE ON SCHEMA {schema} TO {role}")
        owner.execute(
            f"ALTER DEFAULT PRIVILEGES IN SCHEMA {schema} "
            f"GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO {role}"
        )
        url = urlsplit(postgres)
        yield url._replace(netloc=f"{role}:sesame@{url.netloc.rpartition('@')[2]}").geturl()
        owner.execute(f"DROP OWNED BY {role}")
        owner.execute(f"DROP ROLE {role}")


def assert_works(url):
    with EntityMemory(url, "ana", QUICK, Capitals()) as memory:
        for _ in range(7):  # the driver would prepare a statement at its sixth run
            memory.add("We met Liesel and then met Oskar.")
        memory.rename(only(memory, "Liesel").id, "Lisa")
        assert memory.undo() == "rename"
        memory.rebuild()
        assert sorted(names(memory, "person")) == ["Liesel", "Oskar"]
        assert "We met Liesel" in memory.context("Who is Liesel?").text
        assert memory.forget_user() == 7


def test_behind_pgbouncer_in_transaction_mode(pooled):
    assert_works(pooled)
    assert_works(pooled)


def test_a_role_without_create_works_once_the_tables_exist(postgres, limited):
    with pytest.raises(ResourceError, match="a role that may create"):
        EntityMemory(limited, "ana")
    EntityMemory(postgres, "ana").close()
    assert_works(limited)


def test_writers_that_wait_for_one_user_leave_connections_for_others(postgres):
    with (
        EntityMemory(postgres, "ana", QUICK, Capitals()) as ana,
        ThreadPoolExecutor(2 * POOL_SIZE) as threads,
    ):
        with ana._engine.store.write("ana"):
            waiting = [threads.submit(ana.submit, "We met Liesel.") for _ in range(2 * POOL_SIZE)]
            wait_until(lambda: all(future.running() for future in waiting))
            ana.for_user("bo").add("We met Oskar.")
            assert "Oskar" in ana.for_user("bo").context("Who is Oskar?").text
        assert len({future.result() for future in waiting}) == 2 * POOL_SIZE
