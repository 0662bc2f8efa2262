import json
import re
from pathlib import Path

import pytest

from memory import InputError, Name, ResourceError, Settings
from memory.evaluation import evaluate

CASES = Path(__file__).with_name("cases.yaml")
EXACT = Settings(strategy="exact", embeddings=False)
TALK = """
conversation: |
  I met [Odile|person] and [Casimir|person] with Bartholomew.
  [Odile|person] moved to [Tartu|place].
  [She|=odile] likes the river.
"""


class Listed:
    """Takes the listed words for people."""

    def __init__(self, *words):
        self.version = "|".join(words)
        self.texts = []

    def extract(self, docs):
        self.texts += [doc.text for doc in docs]
        return [
            [Name(*m.span(), "person") for m in re.finditer(self.version, d.text)] for d in docs
        ]


@pytest.fixture
def file(tmp_path):
    def file(text):
        (tmp_path / "cases.yaml").write_text(text, encoding="utf-8")
        return tmp_path / "cases.yaml"

    return file


def test_the_defaults_get_plain_cases_right():
    report = evaluate(CASES)
    assert report.f1 == 1, report.text()
    assert report.as_dict()["references"] == {"right": 1, "labelled": 1}


def test_a_wrong_merge_and_a_split_are_counted_and_shown(file):
    cases = "title: Friends\ntype: person\nclusters: [[Ann Lee, Moose], Bo Ek, Bo Ek]"
    report = evaluate(file(cases), EXACT)
    assert report.f1 == pytest.approx(0.75)
    assert report.text().splitlines() == [
        "Friends",
        "          gold              predicted",
        "  split   {Ann Lee, Moose}  {Ann Lee} {Moose}",
        "  merged  {Bo Ek}           {Bo Ek}",
        "  merged  {Bo Ek}           {Bo Ek}",
        "",
        "B-cubed: precision 0.750, recall 0.750, F1 0.750",
        "Names: 4. Wrong merges: 1. Waiting for review: 0.",
    ]


def test_cases_share_neither_a_memory_nor_their_labels(file):
    report = evaluate(file("- {type: person, clusters: [Ann Lee]}\n" * 2), EXACT)
    assert (report.f1, report.as_dict()["wrong_merges"]) == (1, 0)


def test_extractors_stand_side_by_side(file):
    extractors = {"some": Listed("Odile", "Bartholomew", "Tartu"), "none": Listed("Nobody")}
    report = evaluate(file(TALK), EXACT, extractors)
    found = json.loads(json.dumps(report.as_dict()))
    some, none = found["extractors"]
    assert some["names"] == {"precision": 0.5, "recall": 0.5, "f1": 0.5}
    assert (some["f1"], some["references"]["right"]) == (1, 1)
    # Both mentions of Odile stand alone: (1/2 + 1 + 1/2 + 1) / 4.
    assert (none["recall"], none["names"]["f1"], none["references"]["right"]) == (0.75, 0, 0)
    assert some["ms_per_message"] > 0
    assert found["cases"][0]["missed"] == ["Casimir", "Tartu"]
    assert found["cases"][0]["unlabelled"] == ["Bartholomew"]
    assert re.search(r"^none +0.000 +0.000 +0.000 +0.857 +0 of 1 ", report.text(), re.MULTILINE)


def test_a_sweep_shows_what_the_threshold_changes(file):
    cases = file("type: person\nclusters: [[Bartholomew Okonkwo, Bartholomew Okonkow]]")
    settings = Settings(merge_threshold=0.88, types={"person": {"merge_threshold": 1}})
    report = evaluate(cases, settings, sweep=True)
    recall = {row["merge_threshold"]: row["recall"] for row in report.as_dict()["sweep"]}
    assert (recall[0.7], recall[1.0]) == (1, 0.5)
    assert report.as_dict()["recall"] == 0.5
    assert "0.88 (in use)" in report.text()


def test_a_sweep_asks_the_extractor_nothing_again(file):
    plain, swept = Listed("Odile"), Listed("Odile")
    evaluate(file(TALK), EXACT, {"": plain})
    evaluate(file(TALK), EXACT, {"": swept}, sweep=True)
    assert plain.texts and swept.texts == plain.texts


def test_a_failing_extractor_gets_no_score(file):
    with pytest.raises(ResourceError, match="could not be processed"):
        evaluate(file(TALK), EXACT, {"broken": Listed("(")})


def test_extractors_need_a_conversation(file):
    with pytest.raises(InputError, match="Add a conversation"):
        evaluate(file("type: person\nclusters: [Ann]"), EXACT, {"one": Listed("Ann")})
