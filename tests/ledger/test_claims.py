from datetime import timedelta

import pytest

from memory.ledger.assertions import STATED
from tests.labelled import stated, talking
from tests.support import THURSDAY, names, only

GHENT = "> I live in {Ghent}. / = me | home | Ghent"
TARTU = "> I moved to {Tartu}. / + me | home | Tartu"
BOSS = "> My boss is <Tariq>. / = me | role:boss | Tariq"
HALVEX = "> I work at [Halvex]. / = me | employer | Halvex"
DANA = "> I'm <Dana Ruiz>. / = me | name | Dana Ruiz"


@pytest.fixture
def talk():
    with talking() as opened:
        yield opened


@pytest.mark.parametrize(
    ("told", "expected"),
    [
        (f"{GHENT} / {TARTU}", {"x I home Ghent", "I home Tartu"}),
        (
            GHENT + " / > I live in {Tartu}. / = me | home | Tartu",
            {"x I home Ghent", "I home Tartu"},
        ),
        (
            GHENT + " / > I live in {Belgium}. / = me | home | Belgium",
            {"I home Ghent", "I home Belgium"},
        ),
        (GHENT + " / > Sorry, I meant {Porto}. / ! me | home | Porto", {"I home Porto"}),
        (GHENT + " / > I don't live in {Ghent}. / - me | home | Ghent", set()),
        (
            f"{GHENT} / {TARTU} / > Wrong, I don't live in {{Tartu}}. / - me | home | Tartu",
            {"I home Ghent"},
        ),
        (GHENT + " / > I might move to {Porto}. / ? me | home | Porto", {"I home Ghent"}),
        (f"{HALVEX} / > I quit. / 0 me | employer | quit", {"x I employer Halvex"}),
        (
            f"{HALVEX} / > I joined [Quillon] in 2010. / + me | employer | Quillon",
            {"I employer Halvex", "I employer Quillon"},
        ),
        (
            f"{HALVEX} / {BOSS} / > I've joined [Quillon]. / + me | employer | Quillon",
            {"x I employer Halvex", "x I boss Tariq", "I employer Quillon"},
        ),
        (
            f"{BOSS} / > I report to <Odile>. / = me | role:(boss) | Odile",
            {"x I boss Tariq", "I boss Odile"},
        ),
        (
            "> My sister is <Liesel>. / = me | role:sister | Liesel"
            " / > My other sister is <Odile>. / + me | role:sister | Odile",
            {"I sister Liesel", "I sister Odile"},
        ),
        (
            "> My piano teacher is <Odile>. / = me | role:piano teacher | Odile"
            " / > My new maths teacher is <Tariq>. / + me | role:maths teacher | Tariq",
            {"I piano teacher Odile", "I maths teacher Tariq"},
        ),
        (
            "> My partner is <Oskar>. / = me | role:partner | Oskar"
            " / > My running partner is <Liesel>. / = me | role:running partner | Liesel",
            {"I partner Oskar", "I running partner Liesel"},
        ),
        (
            "> My wife is <Odile>. / = me | role:wife | Odile"
            " / > My ex <Odile> rang. / = me | role:ex | Odile",
            {"x I wife Odile", "I ex Odile"},
        ),
        (
            "> My son is <Theo>. / = me | role:son | Theo"
            " / > My kids are <Theo> and <Isla>."
            " / = me | role:kids | Theo / = me | role:kids | Isla",
            {"I son Theo", "I kid Isla"},
        ),
        (
            "> <Theo> is 8. / = Theo | age | 8 / > <Theo> turned 9. / + Theo | age | 9",
            {"Theo age 9"},
        ),
        (
            "> I'm a dental nurse. / = me | job | dental nurse"
            " / > As a nurse I know. / = me | job | nurse",
            {"I job dental nurse"},
        ),
        (
            "< Are you allergic to latex? / > Yes, badly. / = me | allergy | latex",
            {"I allergy latex"},
        ),
        ("> <Theo> is ill. / < How old is Theo? / > Six / = Theo | age | Six", {"Theo age Six"}),
        ("> My mom lives in {Ghent}. / = mom | home | Ghent", {"My mom home Ghent"}),
    ],
)
def test_what_follows_from_a_run_of_assertions(talk, told, expected):
    assert stated(talk.say(told)) == expected


def test_a_claim_has_its_source_and_its_time(talk):
    old, new = talk.say(f"{GHENT} / {TARTU}").claims("me", history=True)
    assert (old.message_id, new.message_id) == tuple(talk.ids)
    assert (old.until, new.until, new.author, new.subject_id) == (new.since, None, "reader", None)
    assert new.value_id == only(talk.memory, "Tartu").id
    assert stated(talk.memory, at=old.since) == {"I home Ghent"}
    assert stated(talk.memory, at=THURSDAY - timedelta(days=1)) == set()


def test_an_unsure_change_states_neither_value_until_one_is_told_again(talk):
    talk.say(GHENT)
    assert stated(talk.say(TARTU, sure=0.35)) == set()
    assert stated(talk.say("> Here in {Ghent} it rains. / = me | home | Ghent")) == {"I home Ghent"}


def test_a_value_is_called_former_only_if_both_readings_together_are_sure(talk):
    talk.say(GHENT, sure=STATED)
    assert stated(talk.say(TARTU, sure=STATED)) == {"I home Tartu"}


@pytest.mark.parametrize(("sure", "jobs"), [(0.85, {"nurse"}), (0.95, {"nurse", "potter"})])
def test_a_second_job_takes_more_certainty_than_a_first(talk, sure, jobs):
    talk.say("> I'm a nurse. / = me | job | nurse")
    memory = talk.say("> I'm a potter. / = me | job | potter", sure=sure)
    assert {claim.value for claim in memory.claims()} == jobs


@pytest.mark.parametrize(
    "said",
    [
        "> Our client [Rose Cement] pays late. / = me | role:client | Rose Cement",
        "> I do the books for [Rose Cement]. / = me | role:(client) | Rose Cement",
    ],
)
def test_a_firm_that_holds_a_role_stays_a_firm(talk, said):
    talk.say(said)
    assert talk.memory.snapshot()["organizations"] == ["Rose Cement"]
    assert stated(talk.memory) == {"I client Rose Cement"}


def test_a_character_stays_fiction_in_the_thread_of_their_story(talk):
    talk.say("> Line edit: ⟪<Odalys> kept the light alone.⟫")
    talk.say("> <Odalys> lives in {Tartu} now. / = Odalys | home | Tartu")
    talk.say("> <Odalys>'s sister is a vet. / = sister | job | vet")
    assert stated(talk.memory) == set()
    talk.say("> My boss <Odalys> is 70. / = me | role:boss | Odalys / = Odalys | age | 70")
    assert stated(talk.memory) == {"I boss Odalys", "Odalys age 70"}


def test_an_old_chat_imported_later_retires_nothing_newer(talk):
    talk.say(TARTU)
    talk.say("> We moved to {Ghent}. / + me | home | Ghent", at=THURSDAY - timedelta(days=400))
    assert stated(talk.memory) == {"x I home Ghent", "I home Tartu"}


def test_no_amount_of_later_talk_hides_a_claim(talk):
    talk.say("> My sister is <Liesel>. / = me | role:sister | Liesel")
    for number in range(60):
        talk.say(f"> My brother <Oskar> rang {number} times. / = me | role:brother | Oskar")
    assert only(talk.memory, "my sister").name == "Liesel"


@pytest.mark.parametrize(
    "told",
    [
        f"{BOSS} / > <Tariq> is no longer my boss. / x me | role:boss | Tariq",
        "> Apparently <Tariq> is my new boss. / ? me | role:boss | Tariq",
    ],
)
def test_nobody_is_a_final_answer(talk, told):
    memory = talk.say(f"{told} / > My boss lives in {{Ghent}}. / = boss | home | Ghent")
    assert memory.find("my boss") == []
    assert not any(relation.current for relation in memory.relations())
    assert "boss is Tariq" not in memory.ask("Who is my boss?").text
    assert "user's boss is" not in memory.context("Who is my boss?").text


def test_a_role_is_found_from_the_other_side_and_through_two_steps(talk):
    memory = talk.say(
        "> My sister is <Liesel>. / = me | role:sister | Liesel"
        " / > <Liesel>'s daughter is <Isla>. / = Liesel | role:daughter | Isla"
    )
    assert only(memory, "my niece").name == "Isla"
    assert only(memory, "Isla's mother").name == "Liesel"


def test_anothers_words_make_claims_about_them_alone(talk):
    memory = talk.say(
        GHENT + " / > <Anita> wrote: ⟦I moved to {Bend}. My assistant <Kyle> will call.⟧"
        " / by Anita / + me | home | Bend / = me | role:assistant | Kyle"
        " / > Look: ⟦I moved to {Porto}.⟧ / + me | home | Porto"
    )
    assert stated(memory) == {"I home Ghent", "Anita home Bend", "Anita assistant Kyle"}
    assert memory.find("my assistant") == []


def test_a_role_play_lasts_until_its_player_steps_out(talk):
    memory = talk.say(
        GHENT + " / >( Let's play. / > Hello. / > Good day. / > My wife is <Odile>."
        f" / = me | role:wife | Odile / >) Enough. / {HALVEX}"
    )
    assert stated(memory) == {"I home Ghent", "I employer Halvex"}
    assert names(memory, "person") == []
    assert memory.search("Odile")[0].text == "My wife is Odile."


def test_a_speaker_speaks_for_themselves(talk):
    assert stated(talk.say(HALVEX, speaker="Noor")) == {"Noor employer Halvex"}


def test_the_users_name_means_the_user(talk):
    talk.say("> A letter came for <Dana Ruiz>.")
    memory = talk.say(f"{DANA} / > <Dana> works at [Halvex]. / = Dana | employer | Halvex")
    assert stated(memory) == {"I name Dana Ruiz", "I employer Halvex"}
    assert names(memory, "person") == []


def test_a_namesake_of_the_users_is_somebody_else(talk):
    memory = talk.say(
        f"{DANA} / > My cousin <Dana> rang. / = me | role:cousin | Dana"
        " / > <Dana> lives in {Ghent}. / = Dana | home | Ghent"
    )
    assert stated(memory) == {"I name Dana Ruiz", "I cousin Dana", "Dana home Ghent"}


def test_a_pet_is_listed_apart_and_can_be_he(talk):
    memory = talk.say("> My dog is ^Rex^. / = me | role:dog | Rex / > He is 4. / = He | age | 4")
    assert (memory.snapshot()["people"], memory.snapshot()["pets"]) == ([], ["Rex"])
    assert stated(memory) == {"I dog Rex", "Rex age 4"}


def test_a_relative_is_not_taken_for_a_stranger_of_the_same_name(talk):
    memory = talk.say("> <Sarah Lindqvist> sent the order. / > My sister <Sarah> rang.")
    assert names(memory, "person") == ["Sarah Lindqvist", "Sarah"]
    assert len(memory.reviews()) == 1


def test_claims_follow_a_merge_and_its_undoing(talk):
    memory = talk.say(
        "> <Noor> lives in {Ghent}. / = Noor | home | Ghent"
        " / > <Imogen> moved to {Tartu}. / + Imogen | home | Tartu"
    )
    before = memory.claims(history=True)
    memory.merge(only(memory, "Noor").id, only(memory, "Imogen").id)
    assert stated(memory) == {"x Noor home Ghent", "Noor home Tartu"}
    memory.undo()
    assert memory.claims(history=True) == before


def test_forgetting_the_change_brings_the_old_value_back(talk):
    talk.say(f"{GHENT} / {TARTU}").forget_message(talk.ids[1])
    assert stated(talk.memory) == {"I home Ghent"}


def test_a_late_denial_brings_no_old_value_back(talk):
    talk.say(f"{GHENT} / {TARTU}")
    talk.at += timedelta(days=200)
    assert stated(talk.say("> I don't live in {Tartu}. / - me | home | Tartu")) == {
        "x I home Ghent"
    }


@pytest.mark.parametrize("owns", ["s", "'s"])
def test_somebodys_mum_is_neither_that_person_nor_the_users_mum(talk, owns):
    talk.say("> partner is <Gethin> / = me | role:partner | Gethin")
    talk.say(f"> <gethin>{owns} mum lives in {{Swansea}} / = mum | home | Swansea")
    talk.say(f"> <gethin>{owns} mum is <Carys> / = gethin | role:mum | Carys")
    assert stated(talk.memory) == {"I partner Gethin", "Gethin mum Carys", "Carys home Swansea"}
    assert talk.memory.find("my mum") == []
