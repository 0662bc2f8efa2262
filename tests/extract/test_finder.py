import pytest

from memory import EntityMemory, Name, Settings
from memory.extract.parsing import pack_parse, parse, pieces_of, unpack_parse
from memory.lang.sentences import sentences
from tests.support import Capitals, say


def found(memory, text):
    mentions = memory.mentions(say(memory, text)[0])
    return [(m.text, m.type) for m in mentions if m.kind in ("name", "date")]


class Fixed:
    """Finds the given words, with the given type and confidence."""

    version = "fixed"

    def __init__(self, *names):
        self.names = names

    def extract(self, docs):
        return [
            [
                Name(start, start + len(words), *rest)
                for words, *rest in self.names
                if (start := doc.text.find(words)) >= 0
            ]
            for doc in docs
        ]


def opened(extractor, /, **settings):
    return EntityMemory(":memory:", "ana", Settings(embeddings=False, **settings), extractor)


def test_known_names_are_found_in_any_case_and_ordinary_words_are_not():
    with opened(Capitals()) as memory:
        say(memory, "We met Marisol.", "We met Will.", "We met Mark.", "We met May.")
        assert found(memory, "lunch w marisol") == [("marisol", "person")]
        assert found(memory, "I asked Will about it.") == [("Will", "person")]
        assert found(memory, "mark said yes") == [("mark", "person")]
        assert found(memory, "Will you mark it? It may end in a question mark.") == []


def test_titles_and_possessives_stay_outside_and_suffixes_inside():
    extractor = Fixed(("Dr. Okoro's", "person"), ("Walter Penhale", "person"))
    with opened(extractor) as memory:
        [id] = say(memory, "Dr. Okoro's car hit Walter Penhale Jr. hard.")
        named = [(m.title, m.text) for m in memory.mentions(id) if m.kind == "name"]
    assert named == [("Dr.", "Okoro"), ("", "Walter Penhale Jr.")]


def test_stop_list_and_confidence_floors():
    extractor = Fixed(
        ("LOL", "person"), ("Jira", "person"), ("Ghent", "place", 0.6), ("Jo", "person", 0.6)
    )
    options = {"stop_list": {"tools": ["jira"]}, "types": {"place": {"min_confidence": 0.7}}}
    with opened(extractor, **options) as memory:
        assert found(memory, "LOL Jira Ghent Jo") == [("Jo", "person")]


def test_custom_types_beat_the_extractor():
    types = {
        "pet": {"aliases": {"Biscuit": ["Bikkie"]}},
        "ticket": {"patterns": [r"\bOPS-\d+\b"]},
        "project": {"names": ["Night Heron"]},
    }
    with opened(Fixed(("Biscuit", "person")), types=types) as memory:
        assert found(memory, "Biscuit ate OPS-12 during night heron") == [
            ("Biscuit", "pet"),
            ("OPS-12", "ticket"),
            ("night heron", "project"),
        ]
        say(memory, "bikkie is asleep")
        assert [pet.mention_count for pet in memory.entities("pet")] == [2]


def test_the_longer_of_a_name_and_a_date_wins():
    extractor = Fixed(("Sunday Times", "organization"), ("April", "person"))
    with opened(extractor) as memory:
        assert found(memory, "I read the Sunday Times on April 3rd.") == [
            ("Sunday Times", "organization"),
            ("April 3rd", "date"),
        ]


def test_any_spacy_pipeline_can_find_the_names():
    with opened(None, extractor="en_core_web_md") as memory:
        assert found(memory, "Sarah Miller flew to Paris.") == [
            ("Sarah Miller", "person"),
            ("Paris", "place"),
        ]


def test_an_extractor_with_wrong_offsets_parks_the_message():
    class Wrong(Fixed):
        def extract(self, docs):
            return [[Name(0, 99, "person")] for _ in docs]

    with opened(Wrong()) as memory:
        [id] = say(memory, "Short.")
        assert "offsets 0 to 99" in memory.stats()["errors"][id]


@pytest.mark.parametrize(
    "parts",
    [
        ["Dr. Okoro met J. R. Penhale at St. Brannock's.", "She left!", "Why?"],
        ["We use Brindle Corp. for this.", "I like Brindle Corp.", "They are quick."],
        ["no capitals.", "none at all"],
    ],
)
def test_sentences(parts):
    text = " ".join(parts)
    assert [text[start:end] for start, end in sentences(text)] == parts


@pytest.mark.parametrize("text", ["", "She can't come.\n\n Why?", "A line. " * 400, "x" * 900])
def test_a_parse_is_whole_and_survives_the_cache(text):
    def annotations(doc):
        return [
            (t.idx, t.tag_, t.dep_, t.head.i, t.lemma_, str(t.morph), t.is_sent_start) for t in doc
        ]

    [doc] = parse([text], "en_core_web_md")
    assert doc.text == "".join(pieces_of(text)) == text
    assert annotations(unpack_parse(text, pack_parse(doc), "en_core_web_md")) == annotations(doc)


def test_a_holiday_is_a_date_even_if_it_looks_like_a_name():
    with opened(Fixed(("Diwali", "person"), ("April", "person"))) as memory:
        assert found(memory, "We go to April for Diwali.") == [
            ("April", "person"),
            ("Diwali", "date"),
        ]


def test_a_full_name_and_its_affiliation_are_two_names():
    with opened(Fixed(("Ilse Brandvold of Halvex", "person"), ("Joan of Arc", "person"))) as memory:
        assert found(memory, "Ilse Brandvold of Halvex admires Joan of Arc.") == [
            ("Ilse Brandvold", "person"),
            ("Halvex", "organization"),
            ("Joan of Arc", "person"),
        ]
