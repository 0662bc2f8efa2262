import json
import random
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from memory import EntityMemory, ResourceError, Settings
from tests.support import PATIENCE, Capitals, Failing, Gate, names, only, say

QUICK = Settings(embeddings=False)
ROOT = Path(__file__).parents[2]

WRITER = """
import itertools, sys
from memory import EntityMemory, Settings
from tests.support import Capitals

db, tag, count = sys.argv[1:]
with EntityMemory(db, "ana", Settings(embeddings=False), Capitals()) as memory:
    memory.add("Ready.", id=f"{tag}-ready")
    for n in range(int(count)):
        print(memory.submit("We met Ansel.", id=f"{tag}-{n}"), flush=True)
        if n % 4 == 3:
            memory.flush(0.01)
"""


def start(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)


def assert_each_counts_once(db, acknowledged):
    with EntityMemory(db, "ana", QUICK, Capitals()) as memory:
        assert memory.flush()
        stored = [message.id for message in memory.messages() if "Ansel" in message.text]
        assert set(acknowledged) <= set(stored)
        assert [m.message_id for m in memory.why(only(memory, "Ansel").id)] == stored
        assert memory.rebuild() == []


def test_acknowledged_messages_survive_kills(db):
    acknowledged, chance = [], random.Random(1)
    for round in range(3):
        with start(WRITER, db, round, 10**6) as writer:
            acknowledged += [writer.stdout.readline().strip() for _ in range(chance.randint(5, 60))]
            writer.kill()
            acknowledged += writer.stdout.read().split("\n")[:-1]
    assert_each_counts_once(db, acknowledged)


def test_a_kill_in_the_middle_of_deriving_leaves_no_half(db):
    die = "import os, memory.runtime.derive.deriver as d; "
    die += "d.read_statements = lambda *_: os.kill(os.getpid(), 9)"
    code = WRITER.replace('    memory.add("Ready.", id=f"{tag}-ready")', f"    {die}")
    with start(code, db, "killed", 1) as writer:
        acknowledged = writer.stdout.read().split()
    assert (writer.returncode, acknowledged) == (-9, ["killed-0"])
    assert_each_counts_once(db, acknowledged)


def test_processes_share_a_new_database(db):
    writers = [start(WRITER, db, tag, 30) for tag in "ab"]
    acknowledged = [id for writer in writers for id in writer.communicate()[0].split()]
    assert [writer.returncode for writer in writers] == [0, 0]
    assert len(acknowledged) == 60
    assert_each_counts_once(db, acknowledged)


def test_threads_share_a_memory(db):
    with EntityMemory(db, "ana", QUICK, Capitals()) as memory, ThreadPoolExecutor(16) as pool:
        users = [memory.for_user(f"user{n % 4}") for n in range(48)]
        list(pool.map(lambda user: user.add("We met Ansel."), users))
        assert [only(user, "Ansel").mention_count for user in users[:4]] == [12] * 4


def test_submit_returns_while_the_extractor_is_blocked(db):
    gate = Gate()
    with EntityMemory(db, "ana", QUICK, gate) as memory:
        memory.submit("We met Liesel.")
        assert gate.reached.wait(PATIENCE)
        assert not memory.flush(0)
        assert memory.stats()["pending"] == 1
        assert "We met Liesel." in memory.context("Who have I met?").text
        gate.opened.set()
    with EntityMemory(db, "ana") as memory:
        assert (memory.stats()["pending"], names(memory, "person")) == (0, ["Liesel"])


def test_one_failure_is_retried(db):
    with EntityMemory(db, "ana", QUICK, Failing("Ansel", 1)) as memory:
        say(memory, "We met Ansel.")
        assert only(memory, "Ansel").mention_count == 1
        assert memory.stats()["parked"] == 0


def test_a_lasting_failure_is_parked_and_later_retried_in_its_place(db):
    extractor = Failing("Ansel", 99)
    with EntityMemory(db, "ana", QUICK, extractor) as memory:
        texts = ["We met Liesel.", "We met Ansel.", "We met Oskar."]
        ids = [memory.submit(text) for text in texts]
        assert memory.flush()
        assert names(memory, "person") == ["Liesel", "Oskar"]
        assert memory.stats()["errors"] == {ids[1]: "RuntimeError: can't read We met Ansel."}
        memory.search("Ansel")
        extractor.times = 0
        assert memory.retry() == 1
        assert names(memory, "person") == ["Liesel", "Ansel", "Oskar"]
        assert memory.search("Ansel")[0].message_id == ids[1]


def test_a_missing_model_is_reported_and_loses_nothing(db):
    with EntityMemory(db, "ana", Settings(pipeline="no_such_pipeline")) as memory:
        with pytest.raises(ResourceError, match="no spaCy pipeline"):
            memory.add("I met Liesel.")
        assert not memory.flush(PATIENCE)
    with EntityMemory(db, "ana") as memory:
        memory.flush()
        assert names(memory, "person") == ["Liesel"]


def test_a_serving_worker_drains_every_user(db):
    stop, gate = threading.Event(), Gate()
    with EntityMemory(db, "ana", Settings(pipeline="no_such_pipeline")) as stuck:
        stuck.submit("We met Liesel.")
    with EntityMemory(db, "worker", QUICK, gate) as worker:
        serving = threading.Thread(target=worker._engine.serve, args=(stop,))
        serving.start()
        assert gate.reached.wait(PATIENCE)
        gate.opened.set(), stop.set(), serving.join()
        assert names(worker.for_user("ana"), "person") == ["Liesel"]


def test_a_newer_database_is_left_alone(db):
    with EntityMemory(db, "ana") as memory, memory._engine.database.write("") as connection:
        connection.run("UPDATE em_format SET version = 99")
    with pytest.raises(ResourceError, match=r"format 99.*Upgrade"):
        EntityMemory(db, "ana")


@pytest.fixture
def path(tmp_path):
    with EntityMemory(tmp_path / "memory.db", "ana", QUICK, Capitals()) as memory:
        say(memory, "We met Liesel.")
    return tmp_path / "memory.db"


@pytest.mark.parametrize("keep", [0, 100, 5000])
def test_a_damaged_file_is_named_and_left_alone(path, keep):
    damaged = path.read_bytes()[:keep] + b"not a database " * 400
    path.write_bytes(damaged)
    with pytest.raises(ResourceError, match="damaged"):
        EntityMemory(path, "ana")
    assert path.read_bytes() == damaged


def test_a_full_disk_changes_nothing(path):
    code = """
import resource, signal, sys
from memory import EntityMemory, ResourceError
memory = EntityMemory(sys.argv[1], "ana")
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
try:
    memory.submit("word " * 30_000)
except ResourceError as error:
    print(error)
"""
    assert "space" in start(code, path).communicate()[0]
    with EntityMemory(path, "ana") as memory:
        assert [message.text for message in memory.messages()] == ["We met Liesel."]
    with closing(sqlite3.connect(path)) as raw:
        assert raw.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_read_only_file_changes_nothing(path):
    code = """
import os, sys
import memory.store.sqlite
from memory import EntityMemory, ResourceError
os.chdir(os.path.dirname(sys.argv[1]))
if os.geteuid() == 0:  # root may write anywhere
    os.chroot(".")
    os.setuid(65534)
try:
    EntityMemory("memory.db", "ana").submit("Hello")
except ResourceError as error:
    print(error)
"""
    before = path.read_bytes()
    path.chmod(0o444), path.parent.chmod(0o555)
    said = start(code, path).communicate()[0]
    path.parent.chmod(0o755)
    assert "is read-only" in said
    assert path.read_bytes() == before


def test_a_long_queue_is_read_once_and_a_forget_reaches_the_batch_read_ahead(tmp_path, db):
    class Forgetful(Capitals):
        def extract(self, docs):
            if len(docs) < 64 and any("Casimir" in doc.text for doc in docs):
                memory.forget_message("m69")
            return super().extract(docs)

    texts = [f"Day {n} was dull." for n in range(68)] + ["We met Liesel.", "We met Casimir."]
    rows = (json.dumps({"id": f"m{n}", "text": text}) for n, text in enumerate(texts))
    (tmp_path / "days.jsonl").write_text("\n".join(rows))
    extractor = Forgetful()
    with EntityMemory(db, "ana", QUICK, extractor) as memory:
        memory.ingest(tmp_path / "days.jsonl")
        assert names(memory, "person") == ["Liesel"]
    assert [extractor.seen.count(text) for text in texts[:64]] == [1] * 64
