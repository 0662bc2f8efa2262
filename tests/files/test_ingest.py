import json
from datetime import date

import pytest

from memory import EntityMemory, InputError
from tests.support import names, only, state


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


def test_an_over_long_message_is_named_and_the_rest_is_added(memory, tmp_path, caplog):
    too_long = {"text": "x" * 200_001}
    with pytest.raises(InputError, match=r"line 1.*over the limit"):
        memory.ingest(write_rows(tmp_path / "one.jsonl", [too_long]))
    assert memory.ingest(write_rows(tmp_path / "chat.jsonl", [*ROWS, too_long])) == 2
    assert "line 4: A message of 200,001 characters is over the limit" in caplog.text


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
