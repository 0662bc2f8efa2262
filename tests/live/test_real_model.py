"""The command against a real model server. Run with `make test-live`."""

import json
import os
import subprocess
import sys

import pytest

from tests.live.llama import serving

pytestmark = pytest.mark.live

STATEMENTS = [
    "I had lunch with Imogen and Tariq in Osaka last May to go over the Q3 figures.",
    "Next week I'm driving to Leipzig to see Professor Lindqvist on February 9th.",
    "The launch is on November 3rd and the customer is Brindle Corp.",
]
QUESTIONS = {
    "Who have I told you about?": ["Imogen", "Tariq", "Lindqvist"],
    "Which cities came up?": ["Osaka", "Leipzig"],
    "When is the launch?": ["November 3|11-03|3 November|3rd of November"],
}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    if given := os.environ.get("ENTITY_MEMORY_LIVE_URL"):
        yield given
        return
    with serving(tmp_path_factory.mktemp("llama") / "server.log") as started:
        yield started


@pytest.fixture(scope="module")
def chat(url, tmp_path_factory):
    """Starts the command anew, says the lines, prints the transcript and gives the replies."""
    db = tmp_path_factory.mktemp("live") / "memory.db"
    env = os.environ | {
        "OPENAI_BASE_URL": url,
        "OPENAI_API_KEY": "",
        "ENTITY_MEMORY_TIMEOUT": "600",
    }
    model = os.environ.get("ENTITY_MEMORY_LIVE_MODEL", "SmolLM2-360M-Instruct")

    def run(lines, *options):
        command = [sys.executable, "-m", "agent", "--db", db, "--model", model, "--json", *options]
        done = subprocess.run(
            command, input="\n".join(lines), env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        replies = [json.loads(line)["reply"] for line in done.stdout.splitlines()]
        print("\n$ entity-memory", *options)
        for line, reply in zip(lines, replies, strict=True):
            print(f"> {line}\n{reply}")
        return replies

    return run


@pytest.fixture(scope="module")
def answers(chat):
    chat(STATEMENTS)
    return dict(zip(QUESTIONS, chat(list(QUESTIONS), "--history", "0"), strict=True))


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_new_start_with_no_history_answers_from_memory(answers, question):
    for forms in QUESTIONS[question]:
        assert any(form in answers[question] for form in forms.split("|"))
