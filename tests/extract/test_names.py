import hashlib
import shutil

import pytest
import spacy
from hypothesis import example, given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from memory.errors import ResourceError
from memory.extract.model.heads import NAME_TYPES
from memory.extract.model.network import WEIGHTS, Network
from memory.extract.model.reader import read
from memory.extract.tagger import Tagger
from memory.schema.log import MESSAGE, Entry
from tests.support import THURSDAY
from training.sources import HERE, name_lines

NAMED = ("person", "place", "organization")
NLP = spacy.blank("en")
CASES = {
    "My niece Florence is six.": [("Florence", "person")],
    "We land in Florence on Monday.": [("Florence", "place")],
    "We sat with April and may meet her again in June.": [("April", "person")],
    "Liesel rang.": [("Liesel", "person")],
    "Noor has left Halvex for Quillon.": [
        ("Noor", "person"),
        ("Halvex", "organization"),
        ("Quillon", "organization"),
    ],
    "My tutor is 한지우.": [("한지우", "person")],
    "My neighbour is 오태린.": [("오태린", "person")],
    "had coffee w marisol in porto, she's at veltrix now": [
        ("marisol", "person"),
        ("porto", "place"),
        ("veltrix", "organization"),
    ],
}


def names(text):
    doc = Doc(NLP.vocab, words=[text], spaces=[False]) if text else NLP("")
    return Tagger().extract([doc])[0]


def found(text):
    return [(text[name.start : name.end], name.type) for name in names(text)]


@pytest.mark.parametrize(("text", "expected"), CASES.items())
def test_names_are_told_by_their_context(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I showed it to Mrs Okonkwo.", [("Okonkwo", "person")]),
        ("Tamsin's bike was stolen.", [("Tamsin", "person")]),
        ("Walter Penhale Jr. signed it.", [("Walter Penhale Jr", "person")]),
        ("We owe Brindle Haulage Ltd a reply.", [("Brindle Haulage Ltd", "organization")]),
        ("so proud of Liesel🎉🎉", [("Liesel", "person")]),
        ("I had lunch with रीना शर्मा today.", [("रीना शर्मा", "person")]),
        ("I had lunch with Zoe\u0308 today.", [("Zoe\u0308", "person")]),
        (
            "He was treated at Harlow General Hospital.",
            [("Harlow General Hospital", "organization")],
        ),
    ],
)
def test_a_span_holds_the_whole_name_and_no_more(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n\t",
        "🙂",
        "Wow, Q3 went well!",
        "i will mark it, you may go",
        "My iPhone is broken.",
        "We light lamps for Diwali.",
    ],
)
def test_text_without_names(text):
    assert found(text) == []


@pytest.mark.parametrize(("change", "floor"), [(str, 0.85), (str.lower, 0.82)])
def test_f1_on_messages_kept_out_of_training(change, floor):
    right = total = 0
    for message in name_lines(HERE / "check_names.txt"):
        expected = {(x.start, x.end, x.kind) for x in message.names if x.kind in NAMED}
        got = {(x.start, x.end, x.type) for x in names(change(message.text)) if x.type in NAMED}
        right += 2 * len(got & expected)
        total += len(got) + len(expected)
    assert right / total > floor


def test_no_test_message_is_in_the_corpus():
    corpus = {m.text.lower() for path in HERE.glob("names_corpus/*") for m in name_lines(path)}
    tests = [*CASES, *(message.text for message in name_lines(HERE / "check_names.txt"))]
    assert corpus
    assert not corpus & {text.lower() for text in tests}


def test_a_result_does_not_depend_on_its_batch():
    docs = [NLP(text) for text in CASES]
    assert Tagger().extract(docs) == [Tagger().extract([doc])[0] for doc in docs]


def test_no_name_is_lost_or_cut_between_the_stretches_of_a_long_text():
    text = "Yesterday I had a long talk with Ingrid Halloran about her move to Buenos Aires. " * 60
    assert found(text) == [("Ingrid Halloran", "person"), ("Buenos Aires", "place")] * 60


@pytest.mark.parametrize("run", ["x" * 100_000, " " * 100_000, "zqxjkvwzqxjkvwzq " * 200], ids=len)
def test_a_name_after_a_long_run(run):
    assert found(f"{run}. Then I had lunch with Ingrid.")[-1] == ("Ingrid", "person")


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.text(max_size=12) | st.sampled_from([" I met Ingrid ", " in Oslo", "İß\r\n"])))
@example(["\0 I met Ingrid \u200d\ufeff"])
def test_offsets_are_valid_on_any_text(parts):
    text, done = "".join(parts), 0
    for name in names(text):
        assert done <= name.start < name.end <= len(text)
        assert text[name.start].isalnum()
        assert name.type in NAME_TYPES
        assert 0 < name.confidence <= 1
        done = name.end


def test_a_lone_surrogate_moves_no_offset():
    text = "\ud83d I met Ingrid today."
    reading = read(Entry(1, "", MESSAGE, text, THURSDAY))
    assert [text[name.start : name.end] for name in reading.names] == ["Ingrid"]


def test_as_a_spacy_component():
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_memory_tagger")
    entities = [(entity.text, entity.label_) for entity in nlp("Ansel moved to Tartu.").ents]
    assert entities == [("Ansel", "person"), ("Tartu", "place")]


def test_the_version_follows_the_weights():
    digest = hashlib.sha256((WEIGHTS / "reader.onnx").read_bytes()).hexdigest()
    assert Tagger().version.endswith(digest[:12])


@pytest.mark.parametrize("damaged", ["reader.onnx", "lexicon.npz", "vocab.txt"])
def test_a_damaged_file_is_reported(tmp_path, damaged):
    folder = shutil.copytree(WEIGHTS, tmp_path / "weights")
    (folder / damaged).write_bytes(b"not this")
    with pytest.raises(ResourceError, match="Reinstall"):
        Network(folder)
