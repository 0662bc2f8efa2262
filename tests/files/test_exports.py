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
        (lambda lines: [lines[0].replace('"version": ', '"version": 9'), *lines[1:]], "Upgrade"),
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
