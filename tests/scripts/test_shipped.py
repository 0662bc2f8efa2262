"""Run the scripts in this folder. With SCRIPT_MODEL set to a model's name, that model replies."""

import os
from pathlib import Path

import pytest

from agent.models import chat_model
from agent.scripts import run_files

NAME = os.environ.get("SCRIPT_MODEL")
MODEL = chat_model(NAME) if NAME else None


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("*.yaml")), ids=lambda p: p.stem)
def test_script(path):
    assert MODEL or not NAME, "SCRIPT_MODEL needs OPENAI_API_KEY or OPENAI_BASE_URL."
    assert run_files([path], MODEL, print)
