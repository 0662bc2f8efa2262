"""Which names meet, which stay apart, and which wait for the user."""

import pytest

from memory.resolve.names.levels import Level, Veto


def _each(names, type):
    titled = (name if "[" in name else f"[{name}]" for name in names.split("/"))
    return " / ".join(f"Any news of {name.replace(']', type + ']')}?" for name in titled)


@pytest.mark.parametrize(
    ("names", "type"),
    [
        ("Mr [Okonkwo]/Mrs [Okonkwo]", ""),
        ("Walter Penhale Sr./Walter Penhale Jr.", ""),
        ("Daniel Moreno/Daniela Moreno", ""),
        ("Joanne Whitlock/Anne Whitlock", ""),
        ("Fenwick Fund II/Fenwick Fund III", "|org"),
        ("Austria/Australia", "|place"),
        ("North Harrow/South Harrow", "|place"),
        ("Samuel/Samantha", ""),
        ("रीना शर्मा/राना शर्मा", ""),
        ("N600/N700", "|org"),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_names_that_stay_apart(chat, names, type, step):
    memory = chat(_each("/".join(names.split("/")[::step]), type)).memory
    assert len(memory.entities()) == 2
    assert memory.reviews() == []


@pytest.mark.parametrize(
    ("names", "type"),
    [
        ("Brindle Corp/BRINDLE Corporation", "|org"),
        ("Harlow Transit Authority/HTA", "|org"),
        ("Robert Quill/Bob Quill", ""),
        ("Tamsin Okoro/Tamsin/Ms [Okoro]", ""),
        ("Prof. [Müller]/Professor [Mueller]", ""),
        ("Zoë Lindqvist/Zoe Lindqvist", ""),
        ("Benedetta/Ben/Benny", ""),
        ("Weavers' Guild Hall/Weaver Guild Hall", "|org"),
        ("NYC/New York City", "|place"),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_names_that_meet(chat, names, type, step):
    ordered = names.split("/")[::step]
    if ordered[0].startswith("Ms"):  # a surname and a given name need the full name between them
        ordered = [ordered[0], *ordered[:0:-1]]
    memory = chat(_each("/".join(ordered), type)).memory
    [entity] = memory.entities()
    assert entity.mention_count == len(ordered)
    assert memory.reviews() == []


def test_a_nickname_of_the_other_gender_is_still_one_she(chat):
    said = chat("[Benedetta] said she is late. / [Ben] missed the bus. / [Benny] says she's here.")
    assert said.names() == ["Benedetta"]
    assert said.who("she") == "Benedetta"


@pytest.mark.parametrize(
    ("messages", "veto"),
    [
        ("Mr [Okonkwo] rang. / Mrs [Okonkwo] rang.", Veto.TITLES),
        ("My sister [Kim] rang. / My brother [Kim] rang.", Veto.GENDER),
        ("My sister [Ilse] rang. / My dentist [Ilse] rang.", Veto.ROLES),
        ("[Alex] and [Alexandra] rang.", Veto.TWO),
        ("I was in [Salem|place], Oregon. / I was in [Salem|place], Massachusetts.", Veto.PLACES),
        ("[Daniel Moreno] rang. / [Daniela Moreno] rang.", Veto.GIVEN_NAMES),
    ],
)
def test_a_veto_is_given_as_the_reason(chat, messages, veto):
    memory = chat(messages).memory
    last = [m for m in memory.mentions(memory.messages()[-1].id) if m.kind == "name"][-1]
    assert last.action == "created"
    assert last.reason.endswith(veto.value)


@pytest.mark.parametrize(
    "statement",
    [
        "[Oluwaseun] goes by [Pip].",
        "[Oluwaseun] rang. / She goes by [Pip].",
        "[Oluwaseun] ([Pip] for short) rang.",
        "[Oluwaseun] rang. Everyone calls her [Pip].",
        "[Oluwaseun], aka [Pip], rang.",
    ],
)
def test_a_stated_alias(chat, statement):
    said = chat(statement + " / [Pip] is late.")
    assert said.names() == [said.who("Pip")] == ["Oluwaseun"]


def test_a_correction_replaces_the_name(chat):
    said = chat("I met [Edwin Achterberg]. / I got the name wrong, it is [Erwin Achterberg].")
    assert said.names() == ["Erwin Achterberg"]
    assert said.last("Erwin Achterberg").reason == Level.CORRECTED.reason


def test_a_shortening_merges_only_where_it_fits_one(chat):
    said = chat("[Harlow Freight|org] paid. / [Harlow|org] is late.")
    assert said.who("Harlow") == "Harlow Freight"
    said.say("[Harlow Dental|org] wrote.").say("[Harlow|org] rang.", day=3, thread="other")
    [review] = said.memory.reviews()
    assert {entity.name for entity in review.candidates} == {"Harlow Freight", "Harlow Dental"}


@pytest.mark.parametrize(
    ("first", "second", "action"),
    [
        ("[Brindle|org] rang.", "[Brindle Bank|org] wrote.", "review"),
        ("Great news from [Brindle|org] today.", "Great news, [Brindle Bank|org].", "review"),
        ("[Brindle|org] has my mortgage.", "[Brindle Bank|org] raised the mortgage.", "merged"),
    ],
)
def test_a_longer_name_needs_real_context(chat, first, second, action):
    assert chat(f"{first} / {second}").last("Brindle Bank").action == action


def test_context_settles_a_tie(chat):
    said = chat("[Ilse Brandvold] plays the oboe. / [Ilse Marchetti] is my vet.")
    assert said.say("[Ilse] lost her oboe.", day=2).who("Ilse") == "Ilse Brandvold"
    assert said.say("My vet [Ilse] rang.", day=4).who("Ilse") == "Ilse Marchetti"


@pytest.mark.parametrize(
    "messages",
    [
        "My boss [Sam] rang. / I met another [Sam].",
        "My boss [Sam] rang. / The new chef is called [Sam] too.",
        "My husband [Sam] rang. / [Sam] from work is ill.",
        "My husband [Sam] rang. / I share an office with [Sam Quill].",
        "My son [Sam] rang. / The plumber, [Sam], is late.",
        "Dr [Sam Quill] rang. / My brother [Sam] is here.",
        "My boss [Sam] rang. / There is also a [Sam] in sales, [Sam Quill].",
        "I know two Sams. [Sam] who runs and [Sam] who paints.",
    ],
)
def test_a_namesake_is_not_merged(chat, messages):
    assert len(chat(messages).names()) == 2


def test_the_other_of_two_is_the_one_not_just_mentioned(chat):
    said = chat("[Ilse Adair] rang. / [Ilse Okoro] rang. / The other [Ilse] wrote.")
    assert said.who("Ilse") == "Ilse Adair"


def test_a_pronoun_chooses_between_nicknames(chat):
    said = chat("[Samantha] and [Samuel] came. / [Sam] said she is ill. / [Sam] said he is well.")
    assert said.who("Sam") == "Samuel"


def test_two_people_may_share_a_whole_name(chat):
    said = chat("My cousin [Wren Adair] rang. / My dentist [Wren Adair] retired.")
    assert said.names() == ["Wren Adair", "Wren Adair"]


def test_a_name_under_another_type_is_settled_or_reviewed(chat):
    said = chat("I work at [Veltrix|org]. / Long day at [Veltrix|place].")
    assert said.last("Veltrix").type == "organization"
    said.say("My niece [Adelaide] is six.").say("[Adelaide|place], wow.", day=9, thread="other")
    assert said.last("Adelaide").action == "review"


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        ("I flew to [Tartu|place].", "city"),
        ("I flew to [Estonia|place].", "country"),
        ("I flew to [Tuscany|place].", "region"),
        ("I flew to [Oregon|place].", "region"),
        ("We saw the village of [Quellby|place].", "city"),
        ("We saw [Quellby|place].", None),
    ],
)
def test_a_place_knows_its_kind(chat, message, kind):
    [place] = chat(message).memory.entities("place")
    assert place.kind == kind


@pytest.mark.parametrize(
    ("message", "name", "type"),
    [
        ("[Noor] has left [Halvex|org] for [Quillon|place].", "Quillon", "organization"),
        ("[Noor] moved from [Halvex|org] to [Quillon|place].", "Quillon", "organization"),
        ("[Noor] has left [Halvex|org] for [Lisbon|place].", "Lisbon", "place"),
        ("[Noor] has left [Tartu|place] for [Quillon|place].", "Quillon", "place"),
    ],
)
def test_what_replaces_a_firm_is_a_firm(chat, message, name, type):
    assert chat(message).last(name).type == type


def test_the_fullest_form_names_the_entity(chat):
    assert chat("[lindqvist] rang. / Professor [Lindqvist] rang.").names() == [
        "Professor Lindqvist"
    ]
    assert chat("[Bob] rang. / [Robert Quill] rang. / [Rob] rang.").names() == ["Robert Quill"]


def test_a_user_name_does_not_hide_the_words_of_the_name(chat):
    said = chat("[Wren J. Oduya] joins us.").say("Hello all.", speaker="WrenJOduya")
    assert said.say("[Oduya] is early.").who("Oduya") == "Wren J. Oduya"


def test_a_known_name_in_lower_case_keeps_its_type(chat):
    said = chat("My niece [Adelaide] is six.").say("[adelaide|place], wow.", day=9, thread="other")
    assert (said.last("adelaide").type, said.who("adelaide")) == ("person", "Adelaide")


def test_the_acronym_of_a_known_firm_is_found_in_capitals_only(chat):
    said = chat("[Harlow Transit Authority|org] wrote. / The HTA form is late, hta hta.")
    assert said.who("HTA") == "Harlow Transit Authority"
    assert said.mentions("hta") == []


def test_the_first_word_of_a_known_firm_is_found_unless_it_is_a_plain_word(chat):
    said = chat("[Halvex Audio|org] and [Royal Foods|org] wrote. / Royal mess at Halvex today.")
    assert said.who("Halvex") == "Halvex Audio"
    assert said.mentions("Royal") == []


def test_a_name_that_runs_on_is_cut(chat):
    said = chat("I flew to [Salem, Oregon|place]. / I wrote to [Halvex and|org] they paid.")
    assert said.names("place") == ["Oregon", "Salem"]
    assert said.names("organization") == ["Halvex"]


@pytest.mark.parametrize(("confidence", "action"), [(1.0, "merged"), (0.65, "review")])
def test_a_doubtful_name_lengthens_no_other(chat, confidence, action):
    said = chat("[Marta] rang.")
    said.marks.confidence = confidence
    said.say("I read the [Marta Herald].")
    assert said.last("Marta Herald").action == action
