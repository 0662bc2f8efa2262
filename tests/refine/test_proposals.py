"""What each kind of proposal does."""

import pytest

from memory import EntityMemory
from memory.integrations import ChatRefiner
from tests.labelled import stated, talking
from tests.refine.answers import ON, add, answer, propose, refine, sent
from tests.support import names, only, say

HOME = "> I live in {Tartu}. / = me | home | Tartu"
JOB = "> I'm a welder. / = me | job | welder"


def test_a_missed_claim_is_added_with_its_name(talk, server):
    memory = talk.say("> these days its ghent for us")
    report = refine(talk, server, add(1, "its ghent for us", "me | home | Ghent"))
    [claim] = memory.claims()
    assert (claim.value, claim.author, claim.message_id) == ("ghent", "model", talk.ids[0])
    assert (report.messages, report.calls, report.accepted, report.dropped) == (1, 1, 1, 0)
    assert "model gpt-4o-mini" in memory.why(only(memory, "ghent").id)[0].reason
    assert "ghent" in memory.ask("Where do I live?").text


def test_a_new_value_makes_history_and_a_correction_makes_none(talk, server):
    memory = talk.say(f"{HOME} / {JOB} / > Ghent now. / > typo, a joiner")
    refine(
        talk,
        server,
        add(3, "Ghent now", "me | home | Ghent", "new"),
        add(4, "a joiner", "me | job | joiner", "corrects"),
    )
    assert stated(memory) == {"x I home Tartu", "I home Ghent", "I job joiner"}


def test_claims_of_an_earlier_call_are_retired_and_retracted(talk, server):
    boss = "> My boss is <Tariq>. / = me | role:boss | Tariq"
    memory = talk.say(f"{HOME} / {JOB} / {boss} / > I moved to {{Porto}}. / + me | home | Porto")
    refine(talk, server)
    talk.say("> Hung up the torch, and he has left. / > The move was a dream I had.")
    refine(
        talk,
        server,
        propose("retire", 1, "Hung up the torch", claim="me | job | welder"),
        propose("retire", 1, "he has left", claim="me | role:boss | Tariq"),
        propose("retract", 2, "was a dream", claim="me | home | Porto"),
    )
    assert stated(memory) == {"I home Tartu", "x I job welder", "x I boss Tariq"}


def test_a_misreading_is_retracted_or_retired_in_its_own_message(talk, server):
    memory = talk.say(
        f"{HOME} / > I dream of {{Porto}}. / + me | home | Porto"
        " / > I was at [Halvex]. / = me | employer | Halvex"
    )
    refine(
        talk,
        server,
        propose("retract", 2, "dream of Porto", claim="me | home | Porto"),
        propose("retire", 3, "was at Halvex", claim="me | employer | Halvex"),
    )
    assert stated(memory) == {"I home Tartu", "x I employer Halvex"}


@pytest.mark.parametrize(
    "misread",
    [
        "> I left [Halvex] early today. / x me | employer | Halvex",
        "> I left early today. / 0 me | employer | left",
    ],
)
def test_a_claim_that_was_wrongly_ended_is_shown_and_comes_back(talk, server, misread):
    memory = talk.say("> I work at [Halvex]. / = me | employer | Halvex")
    refine(talk, server)
    talk.say(misread)
    assert stated(memory) == {"x I employer Halvex"}
    refine(talk, server, add(1, "I left ... today", "me | employer | Halvex"))
    shown = {"id": 1, "was": "me | employer | Halvex", "in": [1]}
    assert (sent(server.requests[1])["claims"], stated(memory)) == ([shown], {"I employer Halvex"})


def test_a_subject_may_be_named_earlier_or_never(talk, server):
    memory = talk.say("> I met <Noor>.")
    refine(talk, server)
    talk.say("> ok / > fine / > A vet, that one. / > My mom has settled in Ghent.")
    refine(
        talk,
        server,
        add(3, "A vet", "Noor | job | vet"),
        add(4, "settled in Ghent", "my mom | home | Ghent"),
    )
    assert stated(memory) == {"Noor job vet", "My mom home Ghent"}
    talk.say("> She has given up that house.")
    refine(talk, server, propose("retire", 1, "given up", claim="My mom | home | Ghent"))
    assert stated(memory) == {"Noor job vet", "x My mom home Ghent"}


def test_two_people_share_one_value(talk, server):
    memory = talk.say("> <Noor> and <Oskar> live in {Ghent}. / = Noor | home | Ghent")
    refine(talk, server, add(1, "Oskar live in Ghent", "Oskar | home | Ghent"))
    assert stated(memory) == {"Noor home Ghent", "Oskar home Ghent"}


def test_a_bare_yes_takes_its_value_from_the_question(talk, server):
    memory = talk.say("< Are you allergic to latex? / > Yes, badly.")
    refine(talk, server, add(1, "Yes, badly", "me | allergy | latex"))
    assert stated(memory) == {"I allergy latex"}


def test_the_users_name_takes_them_off_the_list(talk, server):
    memory = talk.say("> <Ottilie> here, I need a hand.")
    refine(talk, server, add(1, "Ottilie here", "me | name | Ottilie"))
    assert (stated(memory), names(memory, "person")) == ({"I name Ottilie"}, [])


def test_a_speaker_speaks_for_themselves(talk, server):
    memory = talk.say("> Settled in Ghent at last.", speaker="Noor")
    report = refine(
        talk,
        server,
        add(1, "Settled in Ghent", "Noor | home | Ghent"),
        add(1, "Settled in Ghent", "me | home | Ghent"),
    )
    assert (stated(memory), report.dropped) == ({"Noor home Ghent"}, 1)


def test_a_marked_stretch_says_nothing_of_the_user(talk, server):
    memory = talk.say(
        f"{HOME} / > Scene one. I moved to {{Porto}} with <Radomir> today. / + me | home | Porto"
    )
    refine(talk, server, propose("voices", 2, "I moved ... today.", voice="fiction"))
    assert (stated(memory), names(memory, "person")) == ({"I home Tartu"}, [])


def test_a_wrong_mark_is_lifted(talk, server):
    memory = talk.say("> Tidy my notes: ⟦<Wojtek>, my chef, does the ordering⟧")
    chef = add(1, "Wojtek, my chef", "me | role:chef | Wojtek")
    refine(talk, server, propose("voices", 1, "Wojtek ... ordering", voice="own"), chef)
    assert stated(memory) == {"I chef Wojtek"}


def test_a_name_is_dismissed_retyped_or_found(talk, server):
    memory = talk.say("> I played <Zelda> with [Thangaraj] and wren. / > <Zelda> is hard.")
    refine(
        talk,
        server,
        propose("names", 1, "Zelda", type="none"),
        propose("names", 1, "Thangaraj", type="person"),
        propose("names", 1, "wren", type="person"),
    )
    assert (names(memory, "person"), names(memory, "organization")) == (["Thangaraj", "wren"], [])
    assert memory.search("Zelda")


def test_the_models_type_outranks_the_words_around_a_new_name(talk, server):
    memory = talk.say("> My client <Halvex> wants a refund. / = me | role:client | Halvex")
    refine(talk, server, propose("names", 1, "Halvex", type="organization"))
    talk.say("> <Halvex> says no.")
    assert (names(memory, "person"), names(memory, "organization")) == ([], ["Halvex"])
    assert stated(memory) == {"I client Halvex"}


TIE = "> I met <Priya Raman>. / > I met <Priya Okafor>."


def tied(talk):
    talk.say(TIE)
    return talk.say("> <Priya> rang.", thread="other")


def test_a_review_is_settled_for_a_candidate(talk, server):
    memory = tied(talk)
    [review] = memory.reviews()
    refine(talk, server, propose("reviews", 3, "Priya rang", review=1, candidate=2))
    [mention] = memory.mentions(talk.ids[2])
    assert sent(server.requests[0])["reviews"][0]["candidates"]["2"] == [review.candidates[1].name]
    assert (memory.reviews(), mention.entity_id) == ([], review.candidates[1].id)
    assert mention.reason == "confirmed by the model gpt-4o-mini"


def test_a_review_is_settled_for_none_of_them(talk, server):
    memory = tied(talk)
    refine(talk, server, propose("reviews", 3, "Priya rang", review=1, candidate=0))
    assert (memory.reviews(), len(names(memory, "person"))) == ([], 3)


SPANISH = ">* Mi hermana <Lucía> vive en {Valencia}"
SISTER = (
    add(1, "Mi hermana Lucía", "me | role:sister | Lucía"),
    add(1, "Lucía vive en Valencia", "Lucía | home | Valencia"),
)


def assert_knows_the_sister(memory):
    assert stated(memory) == {"I sister Lucía", "Lucía home Valencia"}
    assert (names(memory, "person"), names(memory, "place")) == (["Lucía"], ["Valencia"])
    assert "Valencia" in memory.ask("Where does my sister live?").text


def test_spanish_gives_a_sister_and_a_home(talk, server, caplog):
    talk.say(SPANISH)
    refine(talk, server, *SISTER)
    assert_knows_the_sister(talk.memory)
    assert "not English" not in caplog.text


def test_spanish_does_so_with_the_real_reader_too(server):
    server.script(answer(*SISTER))
    with EntityMemory(":memory:", "ana", ON, refiner=ChatRefiner(server.model())) as memory:
        say(memory, "Mi hermana Lucía vive en Valencia")
        memory.refine()
        assert_knows_the_sister(memory)


def test_without_a_model_spanish_is_only_stored_and_the_user_is_told_once(tmp_path, caplog):
    for _ in range(2):
        with talking(tmp_path / "memory.db") as talk:
            memory = talk.say(f"{SPANISH} / >* Ayer cené con <Pablo>.")
            assert (memory.claims(), memory.entities()) == ([], [])
            assert "Valencia" in memory.search("Valencia")[0].text
    assert caplog.text.count("not English") == 1


def test_another_script_is_foreign_whatever_the_reader_makes_of_it(caplog):
    with talking() as talk:
        memory = talk.say("> Я живу в {Казани}. / = me | home | Казани / > <น้องสาวของฉัน>")
        assert (memory.claims(), memory.entities(), memory.stats()["foreign"]) == ([], [], 2)
        assert memory.search("Казани")[0].text == "Я живу в Казани."
    assert caplog.text.count("not English") == 1


def test_a_foreign_word_is_no_english_date():
    with talking() as talk:
        memory = talk.say(">* mon mari arrive le 2026-04-02")
        assert [m.text for m in memory.mentions(talk.ids[0]) if m.days] == ["2026-04-02"]
