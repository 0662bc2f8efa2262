import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.recall.summary.budget import cost, count_tokens, leading, shorten
from tests.support import THURSDAY, say

QUERIES = ["", "Who have I told you about?", "What is my locker code?", "Did Greta Oduya ring?"]


def test_dense_scripts_count_for_more():
    counts = [count_tokens(letter * 40) for letter in "aж語🙂"]
    assert counts == [10, 20, 40, 80]


@given(st.text(), st.text())
def test_costs_add_up_and_are_never_below_the_length(first, second):
    assert cost(first + second) == cost(first) + cost(second) >= len(first + second)


@given(st.text(), st.integers(0, 60))
def test_a_shortened_text_fits_and_is_a_start_of_the_whole(text, room):
    short = shorten(text, room)
    assert cost(short) <= room
    assert text.startswith(short.removesuffix("..."))


def test_leading_stops_at_the_first_item_that_does_not_fit():
    assert leading(["ab", "long item", "c"], 6) == ["ab"]


@given(st.integers(1, 1200), st.sampled_from(QUERIES))
def test_the_budget_holds_and_the_section_is_whole(crowded, budget, query):
    text = crowded.context(query, budget=budget, at=THURSDAY).text
    assert count_tokens(text) <= budget
    assert text.count("<memory>") == text.count("</memory>") <= 1


@given(st.integers(1, 1200), st.sampled_from(QUERIES))
def test_every_cited_message_is_quoted_and_every_quote_is_cited(crowded, budget, query):
    context = crowded.context(query, budget=budget, at=THURSDAY)
    quoted = re.findall(r'^- "(.*?)"', context.text, re.MULTILINE)
    assert sorted(quoted) == sorted(crowded.message(id).text for id in context.message_ids)


@pytest.mark.parametrize("budget", [40, 90, 200, 600])
def test_the_budget_holds_for_dense_scripts_and_long_runs(memory, budget):
    say(memory, "My tutor is 한지우. " + "오늘은 날씨가 좋다. " * 20, "🙂" * 300, "x" * 900)
    assert count_tokens(memory.context("날씨", budget=budget, at=THURSDAY).text) <= budget
