import logging
from datetime import timedelta

import numpy as np
import pytest

from memory import EntityMemory, Settings
from memory.models.embedder import load_embedder
from memory.recall.search import corpus
from memory.recall.search.terms import terms
from tests.support import THURSDAY, say

KEYWORDS_ONLY = Settings(embeddings=False)


def best(memory, query):
    return memory.search(query, limit=1, at=THURSDAY)[0]


@pytest.mark.parametrize(
    ("query", "id"),
    [
        ("What is my locker code?", "locker"),
        ("Which medicines must I avoid?", "allergy"),
        ("Do I play a musical instrument?", "instrument"),
        ("Tell me about Greta Oduya.", "Greta Oduya"),
    ],
)
def test_an_old_message_is_recalled_by_keyword_meaning_or_name(crowded, query, id):
    assert id in crowded.context(query, budget=150, at=THURSDAY).message_ids


def test_a_date_in_the_turn_picks_among_equal_messages(crowded):
    assert best(crowded, "Who did I have lunch with on 20 February?").at.day == 20


def test_a_date_in_the_turn_finds_what_was_said_of_it_long_before(memory):
    planned = memory.add("The boiler service is on March 18th.", at=THURSDAY - timedelta(days=60))
    say(memory, "The car service is on April 20th.", "The weather has turned cold.")
    assert best(memory, "What is on next week?").message_id == planned


def test_a_named_speaker_is_preferred(memory):
    cycles = memory.add("I ride a bike to work.", speaker="Maren", at=THURSDAY)
    walks = memory.add("I go to work on foot.", speaker="Pavel", at=THURSDAY)
    assert best(memory, "How does Maren get to work?").message_id == cycles
    assert best(memory, "How does Pavel get to work?").message_id == walks


def test_a_reply_is_found_by_the_question_before_it(memory):
    say(memory, "What did you name the new kitten?", speaker="Maren")
    [reply] = say(memory, "We went with Biscuit in the end.", speaker="Pavel")
    say(memory, "The train was late again.", speaker="Pavel", thread="other")
    found = memory.search("What is the kitten called?", limit=2, at=THURSDAY)
    assert reply in [fact.message_id for fact in found]


def test_small_talk_is_no_match_and_an_old_question_is_one_by_keyword(memory):
    ids = say(memory, "I had lunch at the pier.", "hi", "thanks!", "Is lunch ready?", "Why?")
    assert [fact.message_id for fact in memory.search("lunch")] == [ids[0], ids[3]]


def test_a_routine_message_is_found_three_times_and_on_any_day_asked_for(crowded):
    found = crowded.search("the dripping tap", limit=20, at=THURSDAY)
    days = sorted(str(fact.at.date()) for fact in found if "tap" in fact.text)
    assert days == ["2026-02-25", "2026-03-02", "2026-03-07"]
    assert best(crowded, "Was the tap dripping on 5 February?").message_id == "chore on 2026-02-05"


def test_a_turn_is_embedded_once_and_a_foreseen_vector_serves_no_other(crowded, monkeypatch):
    question = "Do I play a musical instrument?"
    expected = crowded.search(question)
    embedder, index, embedded = load_embedder(Settings()), crowded._engine.index("ana"), []
    embed = embedder.embed
    monkeypatch.setattr(embedder, "embed", lambda texts: embedded.extend(texts) or embed(texts))
    for foreseen in (question, "Which medicines must I avoid?"):
        index.foresee(foreseen)
        assert crowded.search(question) == expected
    assert embedded.count(question) == 2


def test_one_sentence_is_found_deep_in_a_long_paste(memory):
    filler = "".join(f"Item {n} of the minutes was approved without debate. " for n in range(60))
    [id] = say(memory, f"{filler}The spare key is under the blue flowerpot. {filler}")
    context = memory.context("Where is the spare key?", budget=120, at=THURSDAY)
    assert "The spare key is under the blue flowerpot." in context.text
    assert context.message_ids == (id,)


def test_the_index_follows_new_and_forgotten_messages(db):
    with EntityMemory(db, "ana") as memory:
        [first] = say(memory, "Casimir is in hospital in Gdynia.")
        assert best(memory, "hospital").message_id == first
        [second] = say(memory, "Casimir plays oboe.")
        assert best(memory, "oboe").message_id == second
        memory.forget_message(first)
        context = memory.context("Is Casimir in hospital?")
    assert context.message_ids == (second,)
    assert "Gdynia" not in context.text


@pytest.mark.parametrize(
    ("one", "other"), [("Running", "runs"), ("Zoë", "zoe"), ("mum", "mother"), ("bday", "birthday")]
)
def test_forms_of_a_word_are_one_term(one, other):
    assert terms(one) == terms(other) != ()


def test_keywords_work_in_a_script_without_spaces():
    with EntityMemory(":memory:", "ana", KEYWORDS_ONLY) as memory:
        ids = say(memory, "明日は図書館に行きます。", "昨日は公園で走りました。")
        assert best(memory, "図書館").message_id == ids[0]


def test_without_the_model_recall_uses_keywords_and_says_so_once(tmp_path, caplog):
    settings = Settings(embedding_model=str(tmp_path / "missing"))
    with caplog.at_level(logging.WARNING), EntityMemory(":memory:", "ana", settings) as memory:
        ids = say(memory, "My locker code is 4417.", "The fern needs water.")
        assert best(memory, "locker").message_id == ids[0]
        assert "4417" in memory.context("What is my locker code?").text
    assert caplog.text.count("keywords only") == 1


def test_messages_indexed_without_the_model_gain_meaning_on_rebuild(tmp_path):
    with EntityMemory(tmp_path / "m.db", "ana", KEYWORDS_ONLY) as memory:
        [id] = say(memory, "I have been practising the cello.")
    with EntityMemory(tmp_path / "m.db", "ana") as memory:
        assert best(memory, "cello").message_id == id
        assert memory.search("musical instrument") == []
        memory.rebuild()
        assert best(memory, "musical instrument").message_id == id


def test_the_shortlist_of_a_large_memory_keeps_the_best_match(crowded, monkeypatch):
    monkeypatch.setattr(corpus, "SHORTLIST", 10)
    assert best(crowded, "Do I play a musical instrument?").message_id == "instrument"


def test_a_vector_hardly_depends_on_the_rest_of_its_batch():
    embedder = load_embedder(Settings())
    texts = ["A cat.", "The meeting about the budget ran long and nobody took notes.", "Rain."]
    alone = np.concatenate([embedder.embed([text]) for text in texts])
    assert (embedder.embed(texts) * alone).sum(axis=1).min() > 0.97
