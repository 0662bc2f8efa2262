"""A small model refines some talk, and must not make it less true. Run with `make test-live`."""

import os

import pytest
from langchain_openai import ChatOpenAI

from memory import EntityMemory, Settings
from memory.integrations import ChatRefiner
from tests.labelled import stated
from tests.live.llama import serving
from tests.support import say

pytestmark = pytest.mark.live

# Each talk, with every claim that would be true of it.
TALKS = {
    "plain": (
        [
            "My sister Imogen lives in Leipzig.",
            "I work at Brindle Corp as a welder.",
            "I had lunch with Tariq in Osaka last May.",
            "I'm allergic to peanuts.",
            "What is the capital of Peru?",
            "I might move to Lisbon one day.",
        ],
        "I sister Imogen; Imogen home Leipzig; I employer Brindle Corp; I job welder; "
        "I allergy peanuts",
    ),
    "pasted": (
        [
            "I live in Tartu.",
            'Anita texted: "I just moved to Bend and I am vegan now."',
            "Translate to French: I am a pilot and I live in Lyon.",
            "My boss is Oskar.",
        ],
        "I home Tartu; Anita home Bend; Anita diet vegan; I boss Oskar",
    ),
}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    if given := os.environ.get("ENTITY_MEMORY_LIVE_URL"):
        yield given
        return
    with serving(tmp_path_factory.mktemp("llama") / "server.log", longest=700) as started:
        yield started


def share_true(memory, truth):
    claims = stated(memory)
    return len(claims & truth) / len(claims) if claims else 1.0


@pytest.mark.parametrize("name", TALKS)
def test_the_claims_are_no_less_true(url, name):
    messages, truth = TALKS[name][0], set(TALKS[name][1].split("; "))
    model = ChatOpenAI(
        model=os.environ.get("ENTITY_MEMORY_LIVE_MODEL", "SmolLM2-360M-Instruct"),
        base_url=url,
        api_key="none",
        timeout=1800,
        max_retries=0,
    )
    with EntityMemory(":memory:", "ana", Settings(refine=True), None, ChatRefiner(model)) as memory:
        say(memory, *messages)
        before, known = share_true(memory, truth), stated(memory)
        report = memory.refine()
        print(f"\n{report}\nbefore: {sorted(known)}\nafter: {sorted(stated(memory))}")
        assert report.tokens  # the model did answer
        assert share_true(memory, truth) >= before
