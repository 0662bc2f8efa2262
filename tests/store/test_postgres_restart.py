"""These start a server of their own, because they stop it."""

import os
import shutil
import socket
import subprocess
import tempfile
import threading
from pathlib import Path

import pytest

from memory import EntityMemory, ResourceError, Settings
from tests.support import PATIENCE, Capitals, Gate, names, only, wait_until

QUICK = Settings(embeddings=False)


class Server:
    def __init__(self, programs, folder):
        self.programs, self.folder = programs, folder
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"postgresql://tester:sesame@127.0.0.1:{self.port}/postgres"
        self.run("initdb", "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-sync")

    def run(self, program, *arguments):
        command = [self.programs / program, "-D", f"{self.folder}/data", *arguments]
        user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        subprocess.run(command, check=True, cwd=self.folder, user=user, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -k {self.folder} -c listen_addresses=127.0.0.1"
        self.run("pg_ctl", "-w", "-l", f"{self.folder}/log", "-o", options, "start")

    def crash(self):
        self.run("pg_ctl", "-w", "-m", "immediate", "stop")


@pytest.fixture
def server():
    initdb = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    if initdb is None:
        pytest.skip("PostgreSQL's initdb is not installed")
    with tempfile.TemporaryDirectory() as folder:
        if os.geteuid() == 0:
            shutil.chown(folder, "nobody")
        server = Server(Path(initdb).parent, folder)
        server.start()
        yield server
        server.crash()


def leave_work(url, text):
    with EntityMemory(url, "ana", Settings(pipeline="no_such_pipeline")) as stuck:
        stuck.submit(text)


def test_a_worker_survives_a_crash_of_the_server(server):
    stop, gate = threading.Event(), Gate()
    leave_work(server.url, "We met Liesel.")
    with EntityMemory(server.url, "worker", QUICK, gate) as worker:
        serving = threading.Thread(target=worker._engine.serve, args=(stop,), daemon=True)
        serving.start()
        assert gate.reached.wait(PATIENCE)
        server.crash()
        gate.opened.set()
        with pytest.raises(ResourceError, match="server runs") as refusal:
            EntityMemory(server.url, "ana")
        assert "sesame" not in str(refusal.value)
        server.start()
        leave_work(server.url, "We met Liesel again.")
        ana = worker.for_user("ana")
        wait_until(lambda: ana.stats()["pending"] == 0)
        stop.set(), serving.join()
        assert only(ana, "Liesel").mention_count == 2


def test_a_claimed_user_is_passed_over(postgres):
    gate, second = Gate(), Capitals()
    with EntityMemory(postgres, "ana", QUICK, gate) as first:
        first.submit("We met Liesel.")
        assert gate.reached.wait(PATIENCE)
        with EntityMemory(postgres, "ana", QUICK, second) as other:
            other.for_user("bo").add("We met Oskar.")
            assert not other.flush(0.2)
            gate.opened.set()
            assert other.flush()
            assert names(other, "person") == ["Liesel"]
    assert second.seen == ["We met Oskar."]
