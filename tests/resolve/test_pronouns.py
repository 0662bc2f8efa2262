import pytest

from memory.schema.links import SURE_PRONOUN


@pytest.mark.parametrize(
    ("messages", "pronoun", "who"),
    [
        ("[Ilse] met [Oskar]. / He was late.", "He", "Oskar"),
        ("[Ilse] met [Oskar]. / She was late.", "She", "Ilse"),
        ("[Ilse] rang. / [Marta] wrote. / She was late.", "She", "Marta"),
        ("[Oskar] is ill. / [Ansel] visited him.", "him", "Oskar"),
        ("[Oskar] is ill. / [Ansel] hurt himself.", "himself", "Ansel"),
        ("[Marta] rang. / [Ilse] asked me to help her.", "her", "Ilse"),
        ("[Marta] rang. / [Ilse] wants her to come.", "her", "Marta"),
        ("[Ilse] was a botanist. / Along with [Marta], she founded a journal.", "she", "Ilse"),
        ("[Ilse] says she is ill. / I lunched with [Marta]. She paid.", "She", "Marta"),
        ("[Zyx] said he is ill. / [Qorv] said she is well. / He is in bed.", "He", "Zyx"),
        ("My brother [Kim] rang. / [Ilse] wrote. / He is well.", "He", "Kim"),
        ("[Oskar]'s wife [Jo] is a vet. / She covers weekends.", "She", "Jo"),
        ("[Halvex|org] rang. / They want a demo.", "They", "Halvex"),
        ("[Tartu|place] is small. / It has a university.", "It", "Tartu"),
        ("Mr [Quill] rang. / She was late.", "She", None),
        ("[Ilse] and [Oskar] rang. / They were late.", "They", None),
        ("[Halvex|org] rang. / It is raining.", "It", None),
    ],
)
def test_who_a_pronoun_stands_for(chat, messages, pronoun, who):
    assert chat(messages).who(pronoun) == who


def test_a_pronoun_that_fits_two_people_is_too_unsure_to_state(chat):
    assert 0 < chat("[Ilse] hired [Marta]. / She was pleased.").last("She").score < SURE_PRONOUN


def test_a_pronoun_creates_nobody(chat):
    said = chat("She was late.")
    assert said.memory.entities() == []
    assert said.last("She").action == "unresolved"


def test_a_pronoun_stays_in_its_thread(chat):
    said = chat("[Ilse] rang.").say("[Marta] rang.", thread="work")
    assert said.say("She was late.").who("She") == "Ilse"
    assert said.say("She was late.", thread="new").who("She") is None


def test_i_is_the_speaker(chat):
    said = chat("Hello.").say("I keep bees.", speaker="Wren Oduya")
    assert said.who("I") == "Wren Oduya"
    assert said.say("I fly planes.").who("I") is None


def test_she_is_not_the_speaker(chat):
    said = chat("[Marta] is away.").say("She rang me.", speaker="Ilse")
    assert said.who("She") == "Marta"
