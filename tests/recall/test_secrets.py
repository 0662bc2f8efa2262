from types import SimpleNamespace

import pytest

from memory.recall.secrets import MASK, Secrets
from memory.schema.library import Heard
from memory.schema.log import MESSAGE, Entry
from memory.schema.reading import SECRET, Stretch
from tests.support import THURSDAY

CODES = "The door code is 4417 and my gym locker code is 9082. The wifi password is Plum-tree7."


def knowing(text="", secret=""):
    """A library with one message, in which the reader marked this secret."""
    start = text.index(secret)
    stretches = [Stretch(start, start + len(secret), SECRET)]
    heard = Heard(Entry(1, "m", MESSAGE, text, THURSDAY), (), (), stretches)
    return SimpleNamespace(tagged=lambda *_: [1], heard=lambda _: {1: heard})


@pytest.mark.parametrize(
    "marked",
    [
        "The code for my gym locker is |4417|.",
        "gate code |20 41|, then left",
        "you get in the side gate with |90210#|",
        "the alarm is |7731|, by the stairs",
        "my PIN is |0912| I think",
        "The wifi password is |sunflower|.",
        "my password for the tax portal is |Tr0ub4dor&3|, too short?",
        'DB_PASSWORD="|not-real-9|"',
        "postgres://app:|made-up-pw|@db.example.com/app",
        "Authorization: Bearer |abc.def-ghi_jkl|",
        "use |AKIA" + "A" * 16 + "| for the bucket",
        "here: |ghp_" + "a1" * 18 + "|",
        "here: |" + "aB3xQ9" * 7 + "|",
        "pay with |4000 0000 0000 0002|, thanks",
        "it is |000-11-2222|",
        "My passport number is |X1234567|.",
    ],
)
def test_a_secret_is_masked_with_no_model(marked):
    before, secret, after = marked.split("|")
    assert Secrets(knowing()).mask(before + secret + after) == before + MASK + after


@pytest.mark.parametrize(
    "text",
    [
        "My zip code is 97201 and the error code is 4040.",
        "I changed my password in 2024. My password is expired.",
        "My phone number is 555 0100 200 and the order number is 99812345.",
        "The booking reference is QX7-4410.",
        "The alarm is set for 0630 and the door is 2040mm high.",
        "The key is practice, 30 minutes a day.",
        "See https://example.com/docs/GettingStarted/InstallationGuide2024/index.html",
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "password = input('Password: ')",
    ],
)
def test_other_numbers_and_words_stay(text):
    assert Secrets(knowing()).mask(text) == text


@pytest.mark.parametrize(
    ("turn", "shown"),
    [
        ("What's the door code?", ["4417"]),
        ("remind me of the code for my locker", ["9082"]),
        ("wifi password?", ["Plum-tree7"]),
        ("What is my password again?", ["Plum-tree7"]),
        ("Text the plumber the door code.", ["4417"]),
        ("How do I change my wifi password?", []),
        ("What is the best password manager?", []),
        ("Give me the code for a binary search.", []),
        ("What is my bank password?", []),
        ("What's my number?", []),
        ("The door is stuck.", []),
    ],
)
def test_a_turn_sees_only_the_secret_that_it_asks_for(turn, shown):
    masked = Secrets(knowing(), turn).mask(CODES)
    assert [value for value in ("4417", "9082", "Plum-tree7") if value in masked] == shown


def test_a_known_secret_is_masked_where_it_is_repeated():
    secrets = Secrets(knowing("alarm is 7731", "7731"))
    assert secrets.mask("Type 7731, not 177310.") == f"Type {MASK}, not 177310."


def test_a_password_that_is_a_common_word_leaves_that_word_alone_elsewhere():
    secrets = Secrets(knowing("they use mango to collect him", "mango"))
    assert secrets.mask("I like mango.") == "I like mango."
    assert secrets.mask("Say mango as the password.") == f"Say {MASK} as the password."


def test_a_part_that_cuts_through_a_secret_shows_none_of_it():
    text = "card 4000 0000 0000 0002 expired"
    assert Secrets(knowing()).mask(text, start=15) == f"{MASK} expired"
    assert Secrets(knowing()).mask(text, end=14) == f"card {MASK}"


def test_masking_can_be_turned_off():
    assert Secrets(knowing(), enabled=False).mask(CODES) == CODES


def test_a_password_that_the_reader_marked_in_part_is_masked_whole():
    secrets = Secrets(knowing("for the telly use my-Hunter2!x, thanks", "Hunter2"))
    assert secrets.mask("It took my-Hunter2!x. Good!") == f"It took {MASK}. Good!"
