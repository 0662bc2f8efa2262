from dataclasses import replace

import pytest

from memory import EntityMemory, InputError, Settings
from tests.support import names

CHAT = """\
25/03/2026, 14:29 - Messages and calls are end-to-end encrypted.
25/03/2026, 14:30 - Ana Ruiz: I live in Ghent.
25/03/2026, 14:31 - Casimir Ruiz: I live in Gdynia.
"""


@pytest.fixture
def chat(tmp_path):
    (tmp_path / "chat.txt").write_text(CHAT)
    return tmp_path / "chat.txt"


def ingest(memory, path, **options):
    reports = []
    added = memory.ingest(path, report=reports.append, **options)
    assert added == reports[0].added
    return reports[0]


def test_a_dry_run_says_what_a_real_one_does(memory, chat):
    dry = ingest(memory, chat, me="ana", dry_run=True)
    assert memory.messages() == []
    real = ingest(memory, chat, me="ana")
    assert replace(dry, dry_run=False) == real
    assert (real.formats, real.added, real.me) == ({"whatsapp": 1}, 2, "Ana Ruiz")
    assert (real.speakers, len(real.skipped)) == ({"Casimir Ruiz": 1}, 1)
    assert [message.speaker for message in memory.messages()] == [None, "Casimir Ruiz"]


def test_naming_oneself_later_puts_the_stored_messages_right(db, chat):
    with EntityMemory(db, "ana", Settings(embeddings=False)) as memory:
        assert list(ingest(memory, chat).speakers) == ["Ana Ruiz", "Casimir Ruiz"]
        assert sorted(names(memory, "person")) == ["Ana Ruiz", "Casimir Ruiz"]
        again = ingest(memory, chat, me="Ana Ruiz")
        assert (again.added, again.known, again.made_own) == (0, 2, 1)
        assert ingest(memory, chat).added == 0
        assert names(memory, "person") == ["Casimir Ruiz"]
        assert [message.speaker for message in memory.messages()] == [None, "Casimir Ruiz"]


@pytest.mark.parametrize(("me", "told"), [("Ruiz", "More than one"), ("Bo", "No speaker")])
def test_an_unclear_me_is_refused_with_the_speakers(memory, chat, me, told):
    with pytest.raises(InputError, match=f"{told}.*'Ana Ruiz', 'Casimir Ruiz'"):
        memory.ingest(chat, me=me)
    assert memory.messages() == []


def test_replies_are_kept_and_nothing_is_learned_from_them(memory, tmp_path):
    path = tmp_path / "copy.txt"
    path.write_text("You said:\nI met Odile.\nChatGPT said:\nI met Casimir.")
    first, again = ingest(memory, path), ingest(memory, path)
    assert (first.added, first.replies, again.replies, again.known) == (1, 1, 0, 2)
    assert names(memory, "person") == ["Odile"]
    assert [message.role for message in memory.messages()] == ["user", "assistant"]


def test_an_id_that_other_text_has_refuses_only_its_row(memory, tmp_path):
    memory.add("Hello.", id="m-1")
    (tmp_path / "a.csv").write_text("id,text\nm-1,Bye.\nm-2,ok")
    report = ingest(memory, tmp_path / "a.csv")
    assert report.added == 1
    assert [one.where for one in report.errors] == [f"{tmp_path / 'a.csv'}, line 2"]
