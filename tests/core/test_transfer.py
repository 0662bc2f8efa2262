import json
from datetime import date

import pytest

from memory import EntityMemory, InputError, ResourceError
from tests.support import names, only, say, state


@pytest.fixture
def source(memory):
    say(memory, "Wren Adair is a pilot.", "Wren Oduya keeps bees.", "Casimir is ill.", "He snores.")
    say(memory, "I moved to Ghent\u2028yesterday.", thread="group", speaker="Oskar")
    memory.add_reply("Noted.")
    memory.forget_message(memory.messages()[2].id)
    memory.add_entity("Quillfeather", "project", ["QF2"])
    memory.merge(only(memory, "Wren Adair").id, only(memory, "Wren Oduya").id)
    return memory


def test_an_export_carries_the_log_ids_and_decisions(source, db, tmp_path):
    first, second = tmp_path / "first.jsonl", tmp_path / "second.jsonl"
    count = source.export(first)
    with EntityMemory(db, user="someone else") as copy:
        assert (copy.import_(first), copy.import_(first)) == (count, 0)
        assert copy.messages() == source.messages()
        assert copy.entities() == source.entities()
        copy.export(second)
        assert copy.undo() == "merge"
        assert names(copy, "person")[:2] == ["Wren Adair", "Wren Oduya"]
    assert second.read_text() == first.read_text()


def test_an_old_export_brings_back_nothing_forgotten(source, tmp_path):
    source.export(tmp_path / "old.jsonl")
    for name in ("Quillfeather", "Wren Adair"):
        source.forget(only(source, name).id)
    before = state(source)
    assert source.import_(tmp_path / "old.jsonl") == 0
    assert state(source) == before


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda lines: lines[:-1], "cut short"),
        (lambda lines: lines[1:], "use ingest"),
        (lambda lines: [], "not an export"),
        (lambda lines: [*lines[:2], "{", *lines[3:]], "line 3 is damaged"),
        (lambda lines: [*lines[:2], "[]", *lines[3:]], "line 3 is damaged"),
        (lambda lines: [*lines[:-1], lines[-1].replace('"other"', '"x"')], "lacks 'other'"),
        (lambda lines: [lines[0].replace('"version": 1', '"version": 2'), *lines[1:]], "Upgrade"),
    ],
)
def test_a_damaged_export_adds_nothing(source, tmp_path, damage, complaint):
    path, target = tmp_path / "export.jsonl", source.for_user("bo")
    source.export(path)
    path.write_text("\n".join(damage(path.read_text().split("\n")[:-1])))
    with pytest.raises(InputError, match=complaint):
        target.import_(path)
    assert target.messages() == []


def test_an_export_never_replaces_the_database(tmp_path):
    with EntityMemory(tmp_path / "memory.db", "ana") as memory:
        with pytest.raises(InputError, match="database itself"):
            memory.export(tmp_path / "memory.db")
        with pytest.raises(ResourceError, match="can't be written"):
            memory.export(tmp_path / "missing" / "out.jsonl")


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


ROWS = [
    {"text": "I saw Odile yesterday.", "at": "2024-05-15T10:00:00"},
    {"role": "assistant", "text": "Try Ljubljana."},
    {"text": "Casimir is in Gdynia.", "at": "2024-05-16T10:00:00"},
]


def test_ingest_keeps_times_resumes_and_adds_nothing_twice(db, tmp_path):
    path, steps = tmp_path / "chat.jsonl", []
    with EntityMemory(db, "ana") as memory:
        assert memory.ingest(write_rows(path, ROWS[:1])) == 1
        assert memory.ingest(write_rows(path, ROWS), progress=lambda *step: steps.append(step)) == 1
        assert steps[-1] == (2, 2)
        assert memory.entities("date")[0].days == (date(2024, 5, 14),) * 2
        assert names(memory, "place") == ["Gdynia"]
        memory.forget(only(memory, "Casimir").id)
        assert memory.ingest(path) == 0
        assert names(memory, "person") == ["Odile"]


def test_a_bad_row_is_named_and_nothing_is_added(memory, tmp_path):
    path = write_rows(tmp_path / "chat.jsonl", [*ROWS, {"text": "x" * 200_001}])
    with pytest.raises(InputError, match=r"line 4.*over the limit"):
        memory.ingest(path)
    assert memory.messages() == []


def test_ingest_gives_what_adding_one_by_one_gives(memory, tmp_path):
    lines = ["My boss is away.", "My boss is called Teodor.", "He is in Ghent.", "teo rang"]
    path = write_rows(
        tmp_path / "chat.jsonl", [{"text": t, "at": "2026-03-12T09:00"} for t in lines]
    )
    memory.ingest(path)
    with EntityMemory(":memory:", "ana") as single:
        for message in memory.messages():
            single.add(message.text, message.at, message.thread, id=message.id)
        assert state(single) == state(memory)
