import pytest

from memory import Settings
from memory.extract.parsing import parse
from memory.extract.references import find_references
from memory.lang.roles import read_phrase
from memory.schema.spans import Span


def found(text, kind):
    [doc] = parse([text], Settings().pipeline)
    names = [Span(at, at + 4, "Ilse", "person") for at in [text.find("Ilse")] if at >= 0]
    return [span.text for span in find_references(doc, names, None) if span.kind == kind]


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("My new boss is strict.", ["My new boss"]),
        ("I met Ilse's husband.", ["Ilse's husband"]),
        ("My sister's boss rang.", ["My sister", "My sister's boss"]),
        ("my sister-in-law is here", ["my sister-in-law"]),
        ("My piano teacher is ill.", ["My piano teacher"]),
        ("Mum rang about the plumber.", ["Mum", "the plumber"]),
        ("My luthier Ilse is away.", ["My luthier"]),
        ("She is seeing a chef called Ilse.", ["a chef"]),
        ("I paid the vet bill.", []),
        ("My dentist appointment moved.", []),
        ("I want to be a pilot.", []),
        ("My head hurts.", []),
    ],
)
def test_roles(text, roles):
    assert found(text, "descriptor") == roles


@pytest.mark.parametrize(
    ("text", "pronouns"),
    [
        ("She told him I was late.", ["She", "him", "I"]),
        ("They lost their keys.", ["They", "their"]),
        ("IT fixed the coal mine.", []),
    ],
)
def test_pronouns(text, pronouns):
    assert found(text, "pronoun") == pronouns


@pytest.mark.parametrize(
    ("text", "word", "gender", "which", "turn"),
    [
        ("Mum", "mother", "female", (), ""),
        ("my lovely younger brother", "brother", "male", ("younger",), ""),
        ("Ilse's ex-boss", "boss", "", (), "former"),
        ("my new manager", "boss", "", (), "new"),
        ("my old friend", "friend", "", (), ""),
        ("the hiring manager", "manager", "", ("hiring",), ""),
    ],
)
def test_what_a_phrase_says(text, word, gender, which, turn):
    phrase = read_phrase(text)
    assert (phrase.role.word, phrase.role.gender) == (word, gender)
    assert (phrase.which, phrase.turn) == (which, turn)
