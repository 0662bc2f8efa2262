import pytest

from memory.lang.asking import is_question


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Where is Noor?", True),
        ("whens the launch", True),
        ("List my cities.", True),
        ("I'm locked out. Who has a key", True),
        ("I can't remember the name of our guide.", True),
        ("What a day!", False),
        ("When I got home, Noor rang.", False),
        ("Can you remember that Noor is vegan?", False),
        ("Will is my son.", False),
    ],
)
def test_questions_are_told_from_statements(text, expected):
    assert is_question(text) is expected
