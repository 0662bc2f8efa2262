import re
from datetime import datetime, timedelta

from memory import EntityMemory
from memory.recall.summary.budget import count_tokens
from tests.labelled import talking
from tests.support import PATIENCE, THURSDAY, Gate, say


def line_with(context, words):
    [line] = [line for line in context.text.splitlines() if words in line]
    return line


def test_an_empty_memory_gives_the_date_and_says_it_is_empty(memory):
    context = memory.context("Hello.", at=THURSDAY)
    assert context.text.startswith("Today is Thursday, 2026-03-12.")
    assert "Nothing is remembered yet." in context.text
    assert context.message_ids == ()


def test_a_small_memory_is_shown_whole_whatever_the_turn(memory):
    ids = say(
        memory,
        "I had lunch with Imogen and Tariq in Osaka.",
        "The launch is on November 3rd and the customer is Brindle Corp.",
    )
    context = memory.context("Write me a limerick.", at=THURSDAY)
    assert set(context.message_ids) == set(ids)
    assert all(name in line_with(context, "people") for name in ("Imogen", "Tariq"))
    assert "Osaka" in line_with(context, "place")
    assert "Brindle Corp" in line_with(context, "organization")


def test_small_talk_and_short_questions_are_not_quoted(memory):
    say(memory, "hi", "Where does Imogen live?", "thanks!")
    ids = say(memory, "Imogen is a pilot.", "Should I buy Imogen a telescope for her birthday?")
    assert set(memory.context("Where does Imogen live?", at=THURSDAY).message_ids) == set(ids)


def test_all_entities_are_listed_while_they_fit(crowded, people):
    listed = line_with(crowded.context("What is my locker code?", at=THURSDAY), "people")
    assert all(person in listed for person in people)


def test_a_list_question_gets_the_whole_list_before_any_quote(crowded, people):
    budget = 240 + count_tokens(crowded.profile())
    context = crowded.context("Who have I told you about?", budget=budget, at=THURSDAY)
    assert all(person in line_with(context, "people") for person in people)


def test_a_list_that_is_cut_says_so_and_gives_the_count(crowded, people):
    context = crowded.context("List everyone I have mentioned.", budget=100, at=THURSDAY)
    listed = line_with(context, "people")
    shown = [person for person in people if person in listed]
    assert listed.startswith(f"40 people were mentioned. The list is cut to {len(shown)}: ")
    assert shown == people[-len(shown) :]


def test_cities_are_listed_apart_from_countries(memory):
    say(memory, "We flew to Lisbon.", "I have never been to Norway.", "Bram lives in Osaka.")
    cities = line_with(memory.context("Which cities came up?", at=THURSDAY), "cities")
    assert re.findall("Lisbon|Norway|Osaka", cities) == ["Lisbon", "Osaka"]


def test_a_former_fact_is_marked_and_the_current_one_is_not():
    with talking() as talk:
        talk.say("> <Noor> works at [Halvex]. / = Noor | employer | Halvex")
        talk.say("> <Noor> has left [Halvex] for [Quillon]. / + Noor | employer | Quillon")
        context = talk.memory.context("Where does Noor work?", at=talk.at)
    assert "no longer true since 2026-03-12" in line_with(context, "Noor works at Halvex.")
    assert "no longer true" not in line_with(context, "has left")
    assert "Noor's employer is Quillon." in context.text


def test_no_budget_shows_a_former_fact_without_the_current_one(memory):
    old = memory.add("Noor lives in Ghent.", at=THURSDAY - timedelta(days=30))
    [new] = say(memory, "Noor has moved to Tartu.")
    contexts = (memory.context("Is Noor living in Ghent?", n, THURSDAY) for n in range(50, 200, 10))
    cited = {frozenset(context.message_ids) for context in contexts}
    assert cited - {frozenset()} == {frozenset([new]), frozenset([old, new])}


def test_relative_dates_count_from_when_they_were_said(memory):
    memory.add("I saw Odile yesterday.", at=datetime(2024, 5, 15, 9))
    context = memory.context("When did I see Odile?", at=THURSDAY)
    assert "yesterday = 2024-05-14" in line_with(context, "I saw Odile")
    assert "15 May 2024" in context.text


def test_a_pronoun_in_a_quote_is_explained(memory):
    say(memory, "I met Liesel Hartog at the market.", "She keeps bees on her roof.")
    context = memory.context("Who keeps bees?", at=THURSDAY)
    assert "She = Liesel Hartog" in line_with(context, "keeps bees")


def test_a_role_in_the_turn_is_explained(memory):
    say(memory, "My boss is Ingrid Solheim.")
    context = memory.context("What should I get my boss?", at=THURSDAY)
    assert "Ingrid Solheim" in line_with(context, "In this turn")


def test_an_unsettled_name_is_flagged_in_the_turn_and_in_a_quote(memory):
    say(memory, "I had lunch with Ilse Brandvold.", "Ilse Marchetti is my vet.")
    later = THURSDAY + timedelta(days=1)
    asked = memory.context("Should I ring Ilse?", at=later, thread="other")
    memory.add("Ilse rang.", at=later, thread="other")
    quoted = memory.context("Who rang?", at=later, thread="other")
    for line in (line_with(asked, "Ask which one"), line_with(quoted, "Ilse rang.")):
        assert all(word in line for word in ("unsettled", "Ilse Brandvold", "Ilse Marchetti"))


def test_the_assistants_words_are_marked_and_other_users_words_are_left_out(memory):
    memory.add("Suggest a city.")
    memory.add_reply("Try Ljubljana.")
    memory.flush()
    memory.for_user("ana2").add("Dorrit lives in Ghent.")
    text = memory.context("Which city, Ljubljana or Ghent?").text
    assert "Suggest a city." in text
    assert re.findall(".*(?:Ljubljana|Ghent).*", text) == ['- The assistant said: "Try Ljubljana."']


def test_unprocessed_messages_are_carried_within_the_budget():
    gate = Gate()
    with EntityMemory(":memory:", "ana", extractor=gate) as memory:
        ids = [memory.submit(text) for text in ("so much to tell " * 300, "I met Liesel.")]
        assert gate.reached.wait(PATIENCE)
        behind = memory.context("Who have I met?", budget=200)
        gate.opened.set()
        memory.flush()
        assert "Memory is behind" not in memory.context("Who have I met?").text
    assert "Memory is behind" in behind.text
    assert '"I met Liesel."' in behind.text
    assert behind.message_ids == tuple(ids)
    assert count_tokens(behind.text) <= 200
