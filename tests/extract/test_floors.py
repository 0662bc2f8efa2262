"""What the shipped reader must keep up on labelled text that it was not trained on."""

import pytest

from memory.extract.tidy import SURE_ENOUGH_TO_LIST
from memory.ledger.assertions import STATED
from training import calibrate, check, labels, sources

# Precision and recall, from the confidence at which each kind is used.
FLOORS = {
    "claim": (STATED, 0.9, 0.6),
    "name": (SURE_ENOUGH_TO_LIST, 0.9, 0.88),
    "not own": (0, 0.85, 0.75),
    "lasting": (0, 0.8, 0.7),
    "secret": (0, 0.75, 0.8),
}


@pytest.fixture(scope="module")
def tallies():
    return check.check()


@pytest.mark.parametrize("kind", FLOORS)
def test_precision_and_recall(tallies, kind):
    bar, least_precision, least_recall = FLOORS[kind]
    precision, recall = tallies[kind].at(bar)
    assert precision >= least_precision
    assert recall >= least_recall


@pytest.mark.parametrize("kind", ["claim", "name"])
def test_a_confidence_says_how_often_the_reader_is_right(tallies, kind):
    sure = [(chance, is_right) for chance, is_right, _ in tallies[kind].found if chance > 0.5]
    assert sum(chance - is_right for chance, is_right in sure) / len(sure) == pytest.approx(
        0, abs=0.05
    )


def test_given_names_are_people_whatever_their_origin():
    assert min(check.given_names_found().values()) >= 0.85


def test_held_out_messages_are_not_in_the_corpus():
    def longer(conversations):
        return {m.text.lower() for talk in conversations for m in talk if len(m.text) > 60}

    paths = [*check.FOLDER.glob("*.txt"), *calibrate.FOLDER.glob("*.txt")]
    held_out = longer(talk for path in paths for talk in labels.read(path))
    assert len(held_out) > 500
    assert not held_out & longer(sources.conversations())
