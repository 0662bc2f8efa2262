import pytest

from memory import InputError
from tests.support import only, say, state, stored_bytes


def test_a_topic_is_listed_and_only_the_chosen_sentences_go(kept, db):
    say(kept, "My salary is 85,500. The roof leaks.")
    kept.add_reply("85,500 is a fair salary. Call a roofer.")
    say(kept, "I earn 90k a year with the bonus.", "My sister Liesel has a high salary.", "I run.")
    before = state(kept)
    found = kept.sentences_about("my salary")
    assert found == ["My salary is 85,500.", "I earn 90k a year with the bonus."]
    preview = kept.forget_sentences(found[:1], dry_run=True)
    assert state(kept) == before
    assert kept.forget_sentences(found[:1]) == preview == [found[0], "85,500 is a fair salary."]
    assert b"85,500" not in stored_bytes(kept, db)
    assert kept.sentences_about("my salary") == found[1:]
    assert kept.messages()[0].text.strip() == "The roof leaks."


def test_a_topic_reaches_decisions_and_other_copies_of_their_value(kept, db):
    kept.retract(kept.state("me", "phone", "555 0188").id)
    kept.state("me", "diet", "vegan")
    say(kept, "Put 555 0188 on the form.")
    kept.forget_sentences(kept.sentences_about("my phone number"))
    assert b"555 0188" not in stored_bytes(kept, db)
    kept.rebuild()
    assert [claim.value for claim in kept.claims(history=True)] == ["vegan"]


def test_a_topic_may_be_somebody_elses(memory):
    say(memory, "My salary is low.", "My sister Liesel has a high salary.")
    memory.state(only(memory, "Liesel").id, "email", "lw@example.com")
    assert memory.sentences_about("Liesel's salary") == ["My sister Liesel has a high salary."]
    assert memory.sentences_about("Liesel's email") == ["lw@example.com"]
    assert memory.sentences_about("my email") == memory.sentences_about("volcanoes") == []


def test_bad_input_erases_nothing(memory):
    say(memory, "I run.")
    with pytest.raises(InputError, match="No message holds"):
        memory.forget_sentences(["I run.", "I swim."])
    with pytest.raises(InputError, match="list of sentences"):
        memory.forget_sentences("I run.")
    with pytest.raises(InputError, match="forget_user"):
        memory.sentences_about("everything about me")
    assert memory.forget_sentences([]) == []
    assert memory.messages()[0].text == "I run."
