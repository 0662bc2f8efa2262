"""What is said beside the replies."""

import re
import shutil
import threading
from pathlib import Path
from unittest.mock import patch

import pytest
from click.testing import CliRunner
from prompt_toolkit import PromptSession
from prompt_toolkit.input import DummyInput
from prompt_toolkit.output import DummyOutput

from agent.cli import main, repl
from agent.cli.languages import ONLY_ENGLISH, LanguageNote
from agent.cli.notes import show_notes
from memory import EntityMemory, Settings
from memory.schema.reading import FOREIGN, Reading, Stretch
from tests.chat_server import PATIENCE
from tests.labelled import talking

DUTCH = "Mijn zus woont al jaren aan de kust."
FIRST_FORMAT = next(Path(__file__).parents[1].rglob("formats/1.db"))


def test_the_dim_lines_show_what_was_learned_retired_and_dropped(capsys):
    with talking() as talk:

        def noted(labelled):
            show_notes(talk.say(labelled), talk.ids[-1])
            return capsys.readouterr().out.splitlines()

        assert noted("> I live in {Tartu}. / = me | home | Tartu") == [
            "· remembered Tartu",
            "· learned your home: Tartu",
        ]
        assert noted("> I moved to {Ghent}. / + me | home | Ghent")[1:] == [
            "· learned your home: Ghent",
            "· no longer your home: Tartu",
        ]
        assert noted("> Sorry, I meant {Porto}. / ! me | home | Porto")[1:] == [
            "· learned your home: Porto",
            "· dropped your home: Ghent",
        ]
        assert noted("> Thanks.") == []


@pytest.fixture
def dutch_is_foreign():
    def read(entry, before=()):
        return Reading([], [Stretch(0, len(DUTCH), FOREIGN)] if entry.text == DUTCH else [], [])

    with patch("memory.extract.model.reader.read", read):
        yield


@pytest.mark.parametrize("command", [["chat"], ["ingest", "notes.txt"]])
def test_the_first_text_in_another_language_is_noted_once(
    dutch_is_foreign, command, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)

    def notes(text):
        Path("notes.txt").write_text(text)
        return CliRunner().invoke(main, command, text).stderr.count(ONLY_ENGLISH)

    twice = f"{DUTCH}\n{DUTCH}\n"
    assert [notes("It rains."), notes(twice), notes(twice + DUTCH)] == [0, 1, 0]
    assert ONLY_ENGLISH in CliRunner().invoke(main, ["stats"]).stdout


def test_no_such_note_is_due_where_a_model_refines():
    with EntityMemory(":memory:", "ana", Settings(refine=True)) as memory:
        assert not LanguageNote(memory).is_due


def test_the_prompt_counts_old_messages_until_they_are_read_again(tmp_path, gated, monkeypatch):
    monkeypatch.setattr(repl, "PROGRESS_EVERY", 0.01)
    lines, shown = PromptSession(input=DummyInput(), output=DummyOutput()), []

    def paint():
        shown.append(lines.rprompt)
        gated.gate.set()

    monkeypatch.setattr(lines.app, "invalidate", paint)
    stop = threading.Event()
    limit = threading.Timer(PATIENCE, stop.set)
    limit.start()
    with EntityMemory(shutil.copy(FIRST_FORMAT, tmp_path), "ana", extractor=gated) as memory:
        repl.show_catching_up(memory, lines, stop)
        limit.cancel()
        assert memory.stats()["catching_up"] == 0
    assert re.fullmatch(r"catching up: \d+ steps to go", shown[0][0][1]) and shown[-1] == ""
