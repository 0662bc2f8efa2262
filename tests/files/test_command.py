import json

import pytest
from click.testing import CliRunner

from agent.cli import main

CHAT = """\
25/03/2026, 14:30 - Ana Ruiz: I live in Ghent.
25/03/2026, 14:31 - [b]Bo: Hello.
25/03/2026, 14:32 - Ana Ruiz: <Media omitted>
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write_and_run(text, *options, code=0):
        (tmp_path / "chat.txt").write_text(text)
        result = CliRunner().invoke(main, ["--db", "m.db", "ingest", "chat.txt", *options])
        assert result.exit_code == code, result.output
        return result.stdout

    return write_and_run


def test_it_says_what_it_would_do_and_how_to_name_oneself(run):
    assert run(CHAT, "--dry-run").splitlines() == [
        "Read 1 file as whatsapp.",
        "Would add 2 messages.",
        "Would skip 1:",
        "  1 × an attachment, a call, a notice or a deleted message (chat.txt, line 3)",
        "Other people: Ana Ruiz (1), [b]Bo (1).",
        "If one of them is you, run this again with their name, as in --me 'Ana Ruiz'.",
    ]
    report = json.loads(run(CHAT, "--me", "Ana", "--json"))
    assert (report["added"], report["me"], report["parked"]) == (2, "Ana Ruiz", 0)


def test_a_bad_message_is_named_and_shows_in_the_exit_code(run):
    told = run("Hello.\n" + "x" * 200_001, code=1)
    assert "Added 1 message." in told and "chat.txt, line 2: A message of 200,001" in told
