"""The agent on PostgreSQL as it is hosted: behind PgBouncer, and as a role with few rights."""

import getpass
import os
import shutil
import socket
import subprocess
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent import Agent
from agent.checkpoints import SETUP_LOCK
from memory import EntityMemory, ResourceError
from tests.chat_server import PATIENCE

psycopg = pytest.importorskip("psycopg")

THREAD = {"configurable": {"thread_id": "default"}}


def run(url, sql):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(sql)
        return cursor.fetchone()[0] if cursor.description else None


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def pooled(postgres, tmp_path):
    """The URL of a PgBouncer in transaction mode, which takes its connections in turn."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program:
        pytest.skip("pgbouncer is not installed")
    with psycopg.connect(postgres) as connection:
        info, port = connection.info, free_port()
        target = f"host={info.host} port={info.port} dbname={info.dbname} user={info.user}"
        target += f" password={info.password}" if info.password else ""
    schema = run(postgres, "SELECT current_schema()")
    (tmp_path / "pgbouncer.ini").write_text(
        f"[databases]\npooled = {target} connect_query='SET search_path = {schema}'\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = transaction\nserver_round_robin = 1\n"
    )
    as_nobody = ["-u", "nobody"] if getpass.getuser() == "root" else []
    command = [program, "-q", *as_nobody, tmp_path / "pgbouncer.ini"]
    with subprocess.Popen(command) as process:
        try:
            deadline = time.monotonic() + PATIENCE
            while True:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.05)
            yield f"postgresql://any@127.0.0.1:{port}/pooled"
        finally:
            process.kill()


def test_agents_start_together_and_again_behind_pgbouncer(pooled, postgres):
    def chat(user):
        with Agent(pooled, user) as agent:
            for _ in range(6):  # psycopg would prepare a statement at its sixth use
                agent.chat("It rains.")
            return agent.graph.get_state(THREAD).values["turns"]

    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(chat, "abc")) == [6] * 3
    assert chat("a") == 12
    held = f"SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND objid = {SETUP_LOCK}"
    assert run(postgres, held) == 0


def test_a_role_that_cannot_create_chats_once_the_tables_exist(postgres):
    role, schema = f"role_{uuid.uuid4().hex}", run(postgres, "SELECT current_schema()")
    limited = postgres.replace("options=", f"options=-crole%3D{role}%20")
    grant = f"GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA {schema} TO {role}"
    EntityMemory(postgres, "ana").close()
    run(postgres, f"CREATE ROLE {role}; GRANT USAGE ON SCHEMA {schema} TO {role}; {grant}")
    try:
        with Agent(limited, "ana") as agent:
            with pytest.raises(ResourceError, match="Chat once as a role that can"):
                agent.chat("Hello.")
            with Agent(postgres, "ana") as owner:
                owner.chat("I met Liesel.")
            run(postgres, grant)
            assert "Liesel" in agent.chat("Who have I met?")
    finally:
        run(postgres, f"DROP OWNED BY {role}; DROP ROLE {role}")
