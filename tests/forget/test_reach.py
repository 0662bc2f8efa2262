"""What goes with a name, and what stays."""

import itertools

import pytest

from memory import EntityMemory, InputError
from tests.support import only, say, stored_bytes

USERS = itertools.count()
HER = "Ottoline Brackenbury"


@pytest.fixture(scope="module")
def shared():
    with EntityMemory(":memory:", "nobody") as memory:
        yield memory


@pytest.fixture
def fresh(shared):
    return shared.for_user(f"user-{next(USERS)}")


def friend(memory, name):
    say(memory, f"My friend {name} is a vet.", thread="earlier")
    return only(memory, name)


def left_after_forgetting(memory, name, *texts, **options):
    entity = friend(memory, name)
    say(memory, *texts, **options)
    memory.forget(entity.id)
    return [" ".join(message.text.split()) for message in memory.messages()]


@pytest.mark.parametrize(
    "text",
    [
        "We ate at Ottoline's on Friday.",
        "Mail ottolinebrackenbury@example.com.",
        "Mail brackenbury.ottoline@example.com.",
        "Mail obrackenbury@example.com.",
        "Mail ottolineb88@example.com.",
        "Tag it #OttolineBrackenbury.",
        "#happybirthdayottoline",
        "Open OttolineBrackenbury_notes.docx",
        "Ottolnie rang.",
        "Lunch with Brakenbury.",
        f"{HER} Ltd sent an invoice.",
        f"{HER}\nSenior Vet\n14 Elm Street\nLeeds LS1 4AB\n+44 7700 900123\nvet@example.com",
        f"Phone: 555 0188\nName: {HER}\nAddress: Flat 2, Mill Court\nLondon",
        f"{HER}. 14 Elm St., Leeds. Tel. 0113 496 0000.",
        f"BEGIN:VCARD\nVERSION:3.0\nTEL;TYPE=cell:555 0188\nFN:{HER}\nEND:VCARD",
    ],
)
def test_these_go(fresh, text):
    assert left_after_forgetting(fresh, HER, text) == []


@pytest.mark.parametrize("speaker", ["Ottoline (work)", "Ottoline Mobile", "obrackenbury"])
def test_so_does_what_she_wrote_under_a_label(fresh, speaker):
    assert left_after_forgetting(fresh, HER, "Running late.", speaker=speaker) == []


@pytest.mark.parametrize("thread", ["OttolineBrackenbury", "chatWithOttoline"])
def test_and_a_thread_loses_her_name(fresh, thread):
    assert left_after_forgetting(fresh, HER, "Hello.", thread=thread) == ["Hello."]
    assert fresh.messages()[0].thread.startswith("thread-")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Bill", "I have to pay bills today."),
        ("Bill", "Bills are piling up."),
        ("Bill", "Open gas_bill.pdf"),
        ("Rose", "I planted roses."),
        ("Rose", "I planted rose bushes."),
        ("Hope", "We still have a little hope."),
        ("Bill Board", "We saw a billboard."),
        ("Maria", "Marta rang."),
        ("Daria", "Dario rang."),
        (HER, "Ottoline Clarke is my dentist."),
        (HER, "Mail jbrackenbury@example.com."),
    ],
)
def test_these_stay(fresh, name, text):
    assert left_after_forgetting(fresh, name, text) == [text]


def test_a_reply_keeps_its_ordinary_words(fresh):
    say(fresh, "My friend Hope sings.", "The roof leaks.")
    fresh.add_reply("Hope you are well. There is hope. Hope is a singer.")
    assert fresh.forget(only(fresh, "Hope").id) == ["My friend Hope sings.", "Hope is a singer."]


def test_a_namesakes_address_and_label_stay(fresh):
    fresh.add_entity("Ottoline Clarke", "person")
    stay = ["Mail ottoline.clarke@example.com.", "Tag it #OttolineClarke."]
    assert left_after_forgetting(fresh, HER, *stay) == stay


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (
            "Oskar: 555 0100\nOttoline: 555 0188\nPlumber: 555 0199",
            "Oskar: 555 0100 Plumber: 555 0199",
        ),
        (f"{HER}\n555 0188\nPeter Lind\n555 0199", "Peter Lind 555 0199"),
        (f"{HER}\n555 0188\nThe roof leaks.", "The roof leaks."),
        ("Ottoline rang. The plumber is on 555 0199.", "The plumber is on 555 0199."),
    ],
)
def test_a_card_ends_where_other_things_begin(fresh, text, left):
    assert left_after_forgetting(fresh, HER, text) == [left]


def test_her_number_goes_wherever_it_stands_unless_it_is_shared(fresh):
    her = fresh.add_entity(HER, "person")
    fresh.state(her.id, "phone", "+44 7700 900123")
    for owner in (her.id, "me"):
        fresh.state(owner, "email", "office@example.com")
    say(fresh, "The form says 07700-900123.", "The form says office@example.com.")
    fresh.forget(her.id)
    assert [message.text for message in fresh.messages()] == ["The form says office@example.com."]


def test_so_does_a_bare_answer(fresh):
    her = fresh.add_entity(HER, "person")
    fresh.add_reply("Where does Ottoline live?")
    say(fresh, "14 Elm Street, Leeds")
    fresh.forget(her.id)
    assert fresh.messages() == []


def test_the_user_takes_or_leaves_what_is_only_likely(fresh):
    her = friend(fresh, HER)
    likely = ["Mail obrackenbury@example.com.", "#happybirthdayottoline"]
    say(fresh, "Tag it #OttolineBrackenbury.", *likely)
    sure = fresh.forget(her.id, dry_run=True, likely=False)
    assert sure == [f"My friend {HER} is a vet.", "Tag it #OttolineBrackenbury."]
    assert fresh.forget(her.id, dry_run=True) == [*sure, *likely]
    with pytest.raises(InputError, match="list of sentences"):
        fresh.forget(her.id, likely=likely[0])
    assert fresh.forget(her.id, likely=likely[:1]) == [*sure, likely[0]]
    assert [message.text for message in fresh.messages()] == likely[1:]


def test_a_blanked_reply_loses_its_search_data(kept, db):
    say(kept, "I met Yevgenia.", "Name a hobby.")
    kept.add_reply("Yevgenia might like falconry. Chess is another.")
    kept.flush()
    with kept._read() as session:
        before = [data for _, data in session.derived.indexed(2, replies=True)]
    kept.forget(only(kept, "Yevgenia").id)
    with kept._read() as session:
        after = [data for _, data in session.derived.indexed(2, replies=True)]
    assert 0 < len(after[0]) < len(before[0])
    assert b"falconry" not in stored_bytes(kept, db)
