import io
import os
import re
import subprocess
import sys
import threading

import pexpect
import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from rich.console import Console

from agent.cli.display import Columns, ReplyWriter
from agent.cli.editor import Completions
from agent.cli.session import Session
from agent.retries import RETRIES
from memory import EntityMemory
from tests.chat_server import PATIENCE, Reply

UP, CTRL_C, CTRL_D = "\x1b[A", "\x03", "\x04"
OPENING = "Unhurriedly-and-at-great-length"  # too long to be held back as a word
PROMPT_IS_UP = re.escape("\x1b[?2004h")  # the editor turns bracketed paste on


@pytest.fixture
def terminal(server):
    env = {"OPENAI_BASE_URL": server.url, "NO_COLOR": "1", "TERM": "xterm"}
    env |= {"PROMPT_TOOLKIT_NO_CPR": "1"}
    with pexpect.spawn(
        sys.executable, ["-m", "agent"], env=os.environ | env, encoding="utf-8", timeout=PATIENCE
    ) as running:
        yield running


def test_a_session_in_a_terminal(terminal, server, tmp_path):
    terminal.logfile_read = screen = io.StringIO()

    def enter(keys, expected):
        terminal.expect(PROMPT_IS_UP)
        terminal.send(f"{keys}\r")
        terminal.expect_exact(expected)

    hold = threading.Event()
    server.script(Reply(f"{OPENING} goes the tale.", hold=hold))
    enter("Tell me a story.", OPENING)
    terminal.send(CTRL_C)
    terminal.expect("Stopped.")
    hold.set()

    server.script(*[Reply(status=429)] * (RETRIES + 1))
    enter("Go on.", "rate limit")

    enter("\x1b[200~Casimir plays oboe.\rIt is loud.\x1b[201~", "Noted.")
    enter("help", "/timeline")
    enter("Where is Casimir? Yevgenia is my tenant.", "Noted.")
    terminal.expect(PROMPT_IS_UP)
    assert "Casimir" not in terminal.before  # he was only asked about
    terminal.send("\r")

    for answer, outcome in (("n", "Nothing was forgotten."), ("y", "Forgot ")):
        enter("/forget Yevgenia", "- Yevgenia is my tenant.")
        terminal.expect_exact("[y/N]")
        terminal.sendline(answer)
        terminal.expect_exact(outcome)

    terminal.expect(PROMPT_IS_UP)
    terminal.expect("›")
    terminal.send(UP)  # what is left of the input history
    terminal.expect("Casimir")
    terminal.send(UP)
    terminal.expect("loud")
    terminal.send("\r")
    terminal.expect_exact("Noted.")
    terminal.expect(PROMPT_IS_UP)
    terminal.send(CTRL_D)
    terminal.expect(pexpect.EOF)
    assert terminal.wait() == 0

    assert server.requests[-1].turns[-1] == ("user", "Casimir plays oboe.\nIt is loud.")
    assert "Yevgenia" not in screen.getvalue().split("Forgot ")[1]
    assert not re.search(r"\x1b\[(\d+;)*[39][0-8][;m]", screen.getvalue())
    with EntityMemory(tmp_path / "home" / "memory.db", "default") as memory:
        assert [m.text for m in memory.messages()[:3]] == ["Tell me a story.", OPENING, "Go on."]
        assert memory.snapshot()["people"] == ["Casimir"]
    assert not any(b"Yevgenia" in file.read_bytes() for file in (tmp_path / "home").iterdir())


def test_the_prompt_needs_no_heavy_import():
    code = (
        "import sys, agent.cli.repl; from agent.cli.session import Session; "
        "Session(chatting=True).memory.messages(); "
        "print({'spacy', 'langgraph', 'langchain_core', 'onnxruntime'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("/ent", ["/entities"]),
        ("/show ", ["/show Wren Adair", "/show Tamsin Okoro"]),
        ("/show wren a", ["/show Wren Adair"]),
        ("/merge Wren Adair oko", ["/merge Wren Adair Tamsin Okoro"]),
        ("I saw Tam", ["I saw Tamsin Okoro"]),
        ("I saw ", []),
        ("/undo W", []),
    ],
)
def test_completion(typed, completed):
    with Session(db=":memory:") as session:
        for name in ("Wren Adair", "Tamsin Okoro"):
            session.memory.add_entity(name, "person")
        found = list(Completions(session).get_completions(Document(typed), CompleteEvent()))
    assert [typed[: len(typed) + c.start_position] + c.text for c in found] == completed


@pytest.mark.parametrize("size", [1, 3, 100])
def test_a_streamed_reply_wraps_between_words(size):
    text, file = " Imogen and Tariq were in Osaka.\n\n  - lunch", io.StringIO()
    writer = ReplyWriter(Console(file=file, width=16))
    for start in range(0, len(text), size):
        writer.write(text[start : start + size])
    writer.end()
    assert file.getvalue() == "Imogen and Tariq\nwere in Osaka.\n\n  - lunch\n"


@pytest.mark.parametrize(
    ("width", "lines"),
    [
        (80, ["Name                      Type", "Harlow Transit Authority  organization"]),
        (30, ["Name · Type", "Harlow Transit Authority ·", "  organization"]),
    ],
)
def test_a_narrow_terminal_breaks_no_word(width, lines):
    file = io.StringIO()
    table = Columns([("Harlow Transit Authority", "organization")], ("Name", "Type"))
    Console(file=file, width=width).print(table)
    assert [line.rstrip() for line in file.getvalue().splitlines()] == lines
